"""Windows: which of a suite's problems a ranking is made on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from bench_pipeline.config.benchmark import Benchmark, WindowSettings, is_built_in
from bench_pipeline.errors import BenchError
from bench_pipeline.scoring.results import ProblemFacts, Results
from bench_pipeline.tables.scoring import WindowRow

ALL = "all"
_SPLITS = {"train": "training-eligible", "held_out": "held-out"}


@dataclass(frozen=True)
class Window:
    id: str
    from_date: date | None = None
    to_date: date | None = None
    split: Literal["train", "held_out"] | None = None
    frozen_split: str | None = None
    slice: str | None = None
    nights: int = 1
    # For a comparison that makes a claim though it has no dates.
    is_claim: bool = False

    @property
    def is_dated(self) -> bool:
        return bool(self.from_date or self.to_date)

    def exclusion(self, problem: ProblemFacts) -> str | None:
        """Why the problem is left out: outside, undated or regression."""
        if (
            self.split not in (None, problem.split)
            or self.frozen_split not in (None, *problem.frozen_splits)
            or self.slice not in (None, *problem.slices)
        ):
            return "outside"
        if self.is_dated:
            if problem.added_at is None:
                return "undated"
            if not (self.from_date or date.min) <= problem.added_at <= (self.to_date or date.max):
                return "outside"
        backs_a_claim = self.is_claim or self.is_dated or self.split == "held_out"
        return "regression" if problem.is_regression and backs_a_claim else None

    @property
    def description(self) -> str:
        parts = [f"{_SPLITS[self.split].capitalize()} problems" if self.split else "Problems"]
        if self.frozen_split:
            parts.append(f"of the frozen split {self.frozen_split}")
        if self.slice:
            parts.append(f"with {self.slice}")
        if self.is_dated:
            ends = ("from", self.from_date), ("to" if self.from_date else "up to", self.to_date)
            parts += ["added", *(f"{word} {day}" for word, day in ends if day)]
        text = "Every scored problem" if parts == ["Problems"] else " ".join(parts)
        return f"{text}, pooling the last {self.nights} nights" if self.nights > 1 else text


def windows_of(results: Results, settings: Sequence[WindowSettings], day: date) -> Iterator[Window]:
    """The built-in windows that have a problem, then those of bench.toml."""
    built_in = [Window("held_out", split="held_out"), Window("train", split="train")]
    if cutoffs := [entry.training_cutoff for entry in results.entries if entry.training_cutoff]:
        start = min(max(cutoffs), date.max - timedelta(1)) + timedelta(1)
        built_in.append(Window("post_cutoff", from_date=start))
    frozen = sorted({name for problem in results.problems for name in problem.frozen_splits})
    built_in += [Window(f"frozen-{name}", frozen_split=name) for name in frozen]
    yield Window(ALL)
    yield from (each for each in built_in if not all(map(each.exclusion, results.problems)))
    yield from (window_on(day, each) for each in settings)


def window_on(day: date, each: WindowSettings) -> Window:
    dates = (day - timedelta(each.days - 1), day) if each.days else (each.from_date, each.to_date)
    return Window(each.id, *dates, split=each.split, nights=each.nights)


def stored_settings(windows: Sequence[WindowRow]) -> Benchmark:
    """The settings that a night was ranked with, from its rows of `windows`."""
    if not windows or windows[0].n_nights is None:
        raise BenchError("an earlier release ranked this night, and kept too little. Run it again.")
    own = {
        row.window_id: WindowSettings.model_construct(
            id=row.window_id,
            from_date=row.from_date,
            to_date=row.to_date,
            split=row.split,
            nights=row.n_nights or 1,
        )
        for row in windows
        if not is_built_in(row.window_id)
    }
    first = windows[0]
    return Benchmark.model_construct(
        name="",
        start_date=date.min,
        interval=first.interval_method,
        seed=first.seed,
        min_coverage=first.min_coverage,
        gaps=tuple({each.gap for row in windows for each in row.problems_needed or ()}),
        windows=tuple(own.values()),
    )
