"""[benchmark]: what is measured, when, and by which methods."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bench_pipeline.config.values import Day, Id, Table, folded
from bench_pipeline.files import KeyFault

_BUILT_IN_WINDOWS = ("all", "train", "held_out", "post_cutoff")


def is_built_in(window_id: str) -> bool:
    return window_id in _BUILT_IN_WINDOWS or window_id.startswith("frozen-")


class WindowSettings(Table):
    """A subset of the problems, by date or split, that gets a ranking of its own."""

    id: Id
    """Its name, for `--window` and the column `window_id`."""
    from_date: Day | None = Field(None, alias="from")
    """Include only problems with an `added_at` on or after this date."""
    to_date: Day | None = Field(None, alias="to")
    """Include only problems with an `added_at` on or before this date."""
    days: int | None = Field(None, ge=1, le=36_500)
    """Instead of `from` and `to`: problems added in this many days up to the night."""
    split: Annotated[Literal["train", "held_out"] | None, BeforeValidator(folded)] = None
    """Include only this split: `train` or `held_out`."""
    nights: int = Field(1, ge=1, le=90)
    """Pool the answers of this many nights. A reused answer counts once."""

    @model_validator(mode="after")
    def _is_coherent(self) -> Self:
        if is_built_in(self.id):
            raise KeyFault(f"{self.id!r} is the id of a built-in window. Rename it.", "id")
        if self.days and (self.from_date or self.to_date):
            raise KeyFault("give either `days`, or `from` and `to`, and not both.", "days")
        if self.from_date and self.to_date and self.from_date > self.to_date:
            raise KeyFault("`from` is later than `to`. Swap them.", "from")
        if self.model_fields_set == {"id"}:
            fix = "Add `from`, `to`, `days`, `split` or `nights`."
            raise KeyFault(f"window {self.id!r} selects nothing. {fix}", "id")
        return self


class Method(Table):
    """The statistical settings, which `rank` also takes."""

    interval: Annotated[
        Literal["clopper-pearson", "wilson", "bootstrap"], BeforeValidator(folded)
    ] = "clopper-pearson"
    """The confidence interval of a pass rate: `clopper-pearson`, `wilson` or `bootstrap`."""
    seed: int = Field(0, ge=0, lt=1 << 32)
    """The random seed of every bootstrap and cross-validation."""
    min_coverage: float = Field(1.0, gt=0, le=1)
    """An entry is ranked only if at least this fraction of its answers were graded."""
    gaps: tuple[Annotated[float, Field(ge=0.0001, le=1)], ...] = (0.02, 0.05, 0.1)
    """Differences in pass@1. The leaderboard says how many problems it takes to detect each."""


class Benchmark(Method):
    """What is measured, when, and by which [methods](statistics.md)."""

    name: str
    """The title of the site and of releases."""
    description: str | None = None
    """What the benchmark measures, in a sentence or two. The site opens with it."""
    start_date: Day
    """The first date that can be run."""
    k: tuple[Annotated[int, Field(ge=1, le=100_000, strict=True)], ...] = (1,)
    """The values of k for pass@k."""
    schedule: str = "0 2 * * *"
    """When each night starts, as a cron expression in UTC."""
    history_days: int = Field(120, ge=1, le=36_500)
    """How many days Dagster keeps a run's log and plots, counted back from the last publication.
    Dagster plots at most 120. It may show older partitions as missing, but the warehouse keeps
    every result."""
    max_withheld: float = Field(0.2, ge=0, le=1)
    """The night stops if more than this fraction of a suite's problems fail their controls."""
    windows: tuple[WindowSettings, ...] = Field((), alias="window")

    @model_validator(mode="after")
    def _window_ids_differ(self) -> Self:
        ids = [window.id for window in self.windows]
        for index, name in enumerate(ids):
            if name in ids[:index]:
                message = f"the window id {name!r} is used twice. Rename one."
                raise KeyFault(message, "window", index, "id")
        return self
