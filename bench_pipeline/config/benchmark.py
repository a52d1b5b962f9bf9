"""[benchmark]: what is measured, when, and by which methods."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from bench_pipeline.config.values import Day, Id, Table, folded
from bench_pipeline.files import KeyFault

_BUILT_IN_WINDOWS = ("all", "train", "held_out", "post_cutoff")


def is_built_in(window_id: str) -> bool:
    return window_id in _BUILT_IN_WINDOWS or window_id.startswith("frozen-")


class WindowSettings(Table):
    """[[benchmark.window]]: problems chosen by date or split, on one night or several."""

    id: Id
    from_date: Day | None = Field(None, alias="from")
    to_date: Day | None = Field(None, alias="to")
    days: int | None = Field(None, ge=1, le=36_500)
    split: Annotated[Literal["train", "held_out"] | None, BeforeValidator(folded)] = None
    nights: int = Field(1, ge=1, le=90)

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
    """The statistical settings, which `rank` has too."""

    interval: Annotated[
        Literal["clopper-pearson", "wilson", "bootstrap"], BeforeValidator(folded)
    ] = "clopper-pearson"
    seed: int = Field(0, ge=0, lt=1 << 32)
    min_coverage: float = Field(1.0, gt=0, le=1)
    gaps: tuple[Annotated[float, Field(ge=0.0001, le=1)], ...] = (0.02, 0.05, 0.1)


class Benchmark(Method):
    name: str
    start_date: Day
    k: tuple[Annotated[int, Field(ge=1, le=100_000, strict=True)], ...] = (1,)
    schedule: str = "0 2 * * *"
    max_withheld: float = Field(0.2, ge=0, le=1)
    windows: tuple[WindowSettings, ...] = Field((), alias="window")

    @model_validator(mode="after")
    def _window_ids_differ(self) -> Self:
        ids = [window.id for window in self.windows]
        for index, name in enumerate(ids):
            if name in ids[:index]:
                message = f"the window id {name!r} is used twice. Rename one."
                raise KeyFault(message, "window", index, "id")
        return self
