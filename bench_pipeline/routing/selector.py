"""The one selector: it filters on constraints, and then scores with the user's weights.

Every policy ends here. They differ in the options that they offer, which are entries or cascades,
and in what they believe of an option's quality.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.router import RouterSettings
from bench_pipeline.errors import BenchError
from bench_pipeline.files import validated
from bench_pipeline.routing.measurements import Floats, Samples
from bench_pipeline.stats.intervals import effective_size

Mask = NDArray[np.bool_]

# Small enough to settle nothing but ties: for the cheaper option, then for the faster.
_TIE = 1e-7
# A ceiling that equals a measured mean must admit it, whatever the rounding.
SLACK = 1 + 1e-9


class NoChoiceError(BenchError):
    """The constraints rule every entry out."""


class Profile(NamedTuple):
    """What is known of an entry. A figure that was not measured is None."""

    entry: str
    is_local: bool
    quality: float | None = None
    # How many independent trials that rate is worth.
    trials: float = 0.0
    cost_usd: float | None = None
    latency_s: float | None = None

    @classmethod
    def of(cls, entry: Entry, samples: Samples) -> "Profile":
        answered = samples.take(np.flatnonzero(samples.counts))
        if not len(answered.passed):
            return cls(entry.id, entry.is_local)
        outcomes = answered.outcomes()
        quality, cost, latency = map(known, outcomes.mean(axis=1))
        trials = effective_size(outcomes[0].tolist(), answered.counts.tolist())
        return cls(entry.id, entry.is_local, quality, trials, cost, latency)

    @property
    def cautious_quality(self) -> float:
        """A standard deviation under the Beta posterior's mean, so that little data wins little."""
        mean = ((self.quality or 0) * self.trials + 1) / (self.trials + 2)
        return float(mean - np.sqrt(mean * (1 - mean) / (self.trials + 3)))

    @property
    def effort(self) -> tuple[float, float]:
        """Sorts the cheapest first, and what is unknown last."""
        cost, latency = (np.inf if each is None else each for each in self[-2:])
        return float(cost), float(latency)


class Options(NamedTuple):
    """As measured, with NaN for unknown."""

    quality: Floats
    cost_usd: Floats
    latency_s: Floats
    is_local: Mask

    @classmethod
    def of(cls, profiles: Sequence[Profile]) -> "Options":
        quality, cost, latency = (
            np.array([getattr(each, name) for each in profiles], dtype=float)
            for name in cls._fields[:3]
        )
        return cls(quality, cost, latency, np.array([each.is_local for each in profiles], bool))


def with_settings(settings: RouterSettings, changes: dict[str, object]) -> RouterSettings:
    if not changes:
        return settings
    return validated(RouterSettings, vars(settings) | changes, Path("router"), None)


def known(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def objections(options: Options, goal: RouterSettings) -> dict[str, Mask]:
    """Each reason to rule options out, and those that it does. Unknown meets no constraint."""
    found = {"it is not local": ~options.is_local} if goal.local_only else {}
    if goal.free_only or goal.max_cost_usd is not None:
        found["its cost is unknown"] = np.isnan(options.cost_usd)
    if goal.free_only:
        found["it is not free"] = options.cost_usd > 0
    if (most := goal.max_cost_usd) is not None:
        found[f"it costs over ${most:g} a request"] = options.cost_usd > most * SLACK
    if (most := goal.max_latency_s) is not None:
        found["its latency is unknown"] = np.isnan(options.latency_s)
        found[f"it takes over {most:g} s"] = options.latency_s > most * SLACK
    if least := goal.min_quality:
        found["its quality is unknown"] = np.isnan(options.quality)
        found[f"it passes under {least:.1%}"] = options.quality * SLACK < least
    return found


def scores(options: Options, belief: Floats, goal: RouterSettings, entries: Options) -> Floats:
    """Minus infinity where ruled out. `belief` is the quality to go by, and may have many rows.

    Cost and latency count as fractions of the largest among `entries`.
    """
    cost = _relative(options.cost_usd, entries.cost_usd)
    latency = _relative(options.latency_s, entries.latency_s)
    score = goal.quality_weight * belief - goal.cost_weight * cost - goal.latency_weight * latency
    score -= _TIE * (cost + np.isnan(options.cost_usd) + latency / 1000)
    for is_ruled_out in objections(options, goal).values():
        score[..., is_ruled_out] = -np.inf
    return score


def _relative(values: Floats, scale: Floats) -> Floats:
    """What is unknown counts as the worst, so it is never free and never fast."""
    relative = values / (np.nanmax(scale, initial=0) or 1)
    return np.where(np.isnan(relative), np.nanmax(relative, initial=1), relative)
