"""[registration]: what is declared before the results."""

from datetime import date, timedelta
from typing import Self

from pydantic import Field, model_validator

from bench_pipeline.config.values import Day, Id, Table
from bench_pipeline.files import KeyFault

_MOST_NIGHTS = 1000


class NamedNights(Table):
    """A range of [nights that will count](audits.md#registering)."""

    from_date: Day = Field(alias="from")
    """The first date."""
    to_date: Day = Field(alias="to")
    """The last date."""

    @model_validator(mode="before")
    @classmethod
    def _may_be_one_date(cls, given: object) -> object:
        return given if isinstance(given, dict) else {"from": given, "to": given}

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if self.from_date > self.to_date:
            raise KeyFault("`from` is later than `to`. Swap them.", "from")
        if (self.to_date - self.from_date).days >= _MOST_NIGHTS:
            raise KeyFault(f"a range has at most {_MOST_NIGHTS:,} nights. Shorten it.", "to")
        return self


class RegistrationSettings(Table):
    """What [`register`](audits.md) records, besides the entries, suites and method."""

    hypothesis: str | None = None
    """What you expect the results to show, in a sentence."""
    comparisons: tuple[tuple[Id, Id], ...] = ()
    """The pairs of entries that you plan to compare. They get no easier test than the others."""
    exploratory: tuple[Id, ...] = ()
    """Entries to run without registering them. Once there is a log, only their number is public."""
    nights: tuple[NamedNights, ...] = Field((), max_length=_MOST_NIGHTS)
    """The nights that will count, each a date or a range; every night by default."""

    @model_validator(mode="before")
    @classmethod
    def _one_needs_no_list(cls, given: object) -> object:
        if isinstance(given, dict) and isinstance(given.get("nights"), dict | date | str):
            return given | {"nights": [given["nights"]]}
        return given

    @property
    def dates(self) -> list[date]:
        spans = ((each.from_date, (each.to_date - each.from_date).days) for each in self.nights)
        return sorted({first + timedelta(n) for first, more in spans for n in range(more + 1)})
