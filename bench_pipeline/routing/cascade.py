"""Cascades: ask a cheap entry, check its answer, and escalate only if the check fails.

Every cascade of up to three entries is measured exactly, from the stored samples. Calls to
different entries are independent, and a second call to one entry gives another of its samples.

The entries come from a shortlist, in order of cost. Each gets up to three tries if it has that many
samples, and a threshold if it states a confidence. To fit a ceiling, the last entry may be offered
to only a share of the requests.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.router import RouterSettings
from bench_pipeline.routing.measurements import MOST_CHECKED, Floats, Indices, Samples
from bench_pipeline.routing.selector import SLACK, Options, Profile, scores

MOST_STAGES = 3
MOST_TRIES = 3
MOST_ENTRIES = 6
_CONFIDENCE_QUANTILES = (0.25, 0.5)
# What a further call must add to the pass rate, or it is taken for noise.
_WORTH_A_CALL = 0.001


@dataclass(frozen=True)
class Step:
    """One call. If its answer is not accepted, the next step is taken; the last answer stands."""

    entry: str
    min_confidence: float | None = None

    def accepts(self, passes_checks: bool, confidence: float | None = None) -> bool:
        """`passes_checks` is whether the answer compiles and passes the visible examples."""
        if self.min_confidence is None:
            return passes_checks
        return passes_checks and confidence is not None and confidence >= self.min_confidence


class Stage(NamedTuple):
    entry: str
    tries: int = 1
    min_confidence: float | None = None


class Plan(NamedTuple):
    stages: tuple[Stage, ...]
    # Of the requests, those that may use the last stage. It fits a plan under a ceiling.
    share: float = 1.0

    def steps(self, generator: np.random.Generator) -> tuple[Step, ...]:
        is_whole = self.share == 1 or generator.random() < self.share
        return tuple(
            Step(stage.entry, stage.min_confidence)
            for stage in (self.stages if is_whole else self.stages[:-1])
            for _ in range(stage.tries)
        )

    def __str__(self) -> str:
        words = [
            stage.entry
            + (f" x{stage.tries}" if stage.tries > 1 else "")
            + (f" (confidence {least:.3g}+)" if (least := stage.min_confidence) else "")
            for stage in self.stages
        ]
        return " > ".join(words) + (f" for {self.share:.0%} of requests" if self.share < 1 else "")

    def outcomes(self, samples: dict[str, Samples]) -> Floats:
        """The expected pass rate, cost and latency, as three rows with a column a problem."""
        spent, reached, endings = np.zeros((3, 1)), np.ones(1), []
        for stage in self.stages:
            effect = _effects(samples[stage.entry], stage.min_confidence, stage.tries)[-1]
            endings.append(spent + reached * effect.as_last)
            spent, reached = spent + reached * effect.on_the_way, reached * effect.rejected
        return _between(endings[-2], endings[-1], self.share) if self.share < 1 else endings[-1]


class _Effect(NamedTuple):
    """What a stage does to each problem that reaches it."""

    # Passes, cost and latency if its last answer stands, and if only accepted answers do.
    as_last: Floats
    on_the_way: Floats
    rejected: Floats


def _effects(samples: Samples, min_confidence: float | None, most_tries: int) -> list[_Effect]:
    """For one try, two tries and so on."""
    own = Samples(*(each[:, :MOST_CHECKED] for each in samples))
    is_there, n = ~np.isnan(own.passed), own.counts
    is_accepted = own.looks_right == 1
    if min_confidence is not None:
        is_accepted &= own.confidence >= min_confidence
    is_rejected = is_there & ~is_accepted
    values = np.stack(
        [own.passed, own.cost_usd, own.latency_s, own.passed * is_accepted, is_rejected]
    )
    total = np.where(is_there, values, 0).sum(axis=2)
    of_rejected = np.where(is_rejected, values, 0).sum(axis=2) / np.maximum(1, total[4])
    spent, reached, effects = np.zeros((3, len(n))), np.ones(len(n)), []
    for tried in range(most_tries):
        # The samples that were rejected are not drawn again, unless there is no other.
        gone = np.where(n > tried, tried, 0)
        call = reached * (total - gone * of_rejected) / (n - gone)
        as_last, spent, reached = spent + call[:3], spent + call[[3, 1, 2]], call[4]
        effects.append(_Effect(as_last, spent, reached))
    return effects


def _between(without: Floats, whole: Floats, share: Floats | float) -> Floats:
    return without + share * (whole - without)


@dataclass(frozen=True)
class Cascades:
    stages: list[Stage]
    # A row for each cascade: positions in `stages`, then -1.
    paths: Indices
    # Rows of mean pass rate, cost, latency and cautious cost: of each, and less its last stage.
    whole: Floats
    shortened: Floats

    @classmethod
    def fit(cls, profiles: Sequence[Profile], samples: dict[str, Samples]) -> "Cascades":
        """Entries go from cheap to dear. Any may stand alone, and a shortlist may be joined."""
        stages, effects, shortlist = [], [], _shortlist(profiles)
        places = []
        for place, profile in enumerate(sorted(profiles, key=lambda each: each.effort)):
            own = samples[profile.entry]
            most_tries = min(MOST_TRIES, int(own.counts.min()))
            for least in _thresholds(own):
                for tries, effect in enumerate(_effects(own, least, most_tries), start=1):
                    stages.append(Stage(profile.entry, tries, least))
                    effects.append(effect)
                    places.append(place if profile.entry in shortlist else np.nan)
        as_last, on_the_way, rejected = map(np.array, zip(*effects, strict=True))
        may_follow, n = np.less.outer(places, places), rejected.shape[1]
        paths, reached = np.arange(len(stages))[:, None], rejected
        spent = on_the_way
        alone = _summary(as_last.mean(axis=2), (as_last[:, 1] ** 2).mean(axis=1), n)
        # One call is held to its measured cost, as it is under any other policy.
        is_one_call = [stage.tries == 1 for stage in stages]
        alone[is_one_call, 3] = alone[is_one_call, 1]
        levels, costs = [(paths, alone, alone)], as_last[:, 1].T
        for depth in range(2, MOST_STAGES + 1):
            head, tail = np.nonzero(may_follow[paths[:, -1]])
            # Products of matrices, so that no array has a figure for each cascade and problem.
            means = spent.sum(axis=2)[head] + np.tensordot(reached, as_last, (1, 2))[head, tail]
            crossed = 2 * (spent[:, 1] * reached) @ costs + reached**2 @ costs**2
            squares = (spent[:, 1] ** 2).sum(axis=1)[head] + crossed[head, tail]
            paths = np.column_stack([paths[head], tail])
            levels.append((paths, _summary(means / n, squares / n, n), levels[-1][1][head]))
            if depth < MOST_STAGES:
                spent = spent[head] + reached[head, None] * on_the_way[tail]
                reached = reached[head] * rejected[tail]
        padded = [
            np.pad(each, ((0, 0), (0, MOST_STAGES - each.shape[1])), constant_values=-1)
            for each, _, _ in levels
        ]
        whole, shortened = (
            np.concatenate([level[i] for level in levels]).T.astype(np.float64) for i in (1, 2)
        )
        return cls(stages, np.concatenate(padded), whole, shortened)

    def choose(
        self, goal: RouterSettings, profiles: Sequence[Profile]
    ) -> tuple[Plan, Floats] | None:
        """The best plan, with its pass rate, cost and latency on the training problems."""
        share = np.ones(len(self.paths))
        for row, ceiling in ((3, goal.max_cost_usd), (2, goal.max_latency_s)):
            if ceiling is not None:
                before, after = self.shortened[row], self.whole[row]
                cut = (before < ceiling) & (ceiling < after)
                room = (ceiling - before[cut]) / (after - before)[cut]
                share[cut] = np.minimum(share[cut], room)
        expected = _between(self.shortened, self.whole, share)
        local = {each.entry for each in profiles if each.is_local}
        # The last of each stands for the -1 of a short path.
        is_local = np.array([*(stage.entry in local for stage in self.stages), True])
        calls = np.array([*(stage.tries for stage in self.stages), 0])[self.paths].sum(axis=1)
        is_all_local = np.asarray(is_local[self.paths].all(axis=1))
        options = Options(expected[0], expected[1], expected[2], is_all_local)
        score = scores(options, expected[0] - _WORTH_A_CALL * calls, goal, Options.of(profiles))
        if goal.max_cost_usd is not None:
            score[expected[3] > goal.max_cost_usd * SLACK] = -np.inf
        if goal.free_only:  # a paid stage that training never reached is still paid
            free = {each.entry for each in profiles if each.cost_usd == 0}
            is_free = np.array([*(stage.entry in free for stage in self.stages), True])
            score[~is_free[self.paths].all(axis=1)] = -np.inf
        if score[best := int(score.argmax())] == -np.inf:
            return None
        stages = tuple(self.stages[index] for index in self.paths[best] if index >= 0)
        return Plan(stages, float(share[best])), expected[:3, best]


def _summary(means: Floats, mean_squared_cost: Floats, n_problems: int) -> Floats:
    """Adds the cost that a ceiling is held to: the mean, and a standard error.

    The cascade that fits a ceiling best is one that was lucky, and costs more on new problems.
    """
    variance = np.maximum(0, mean_squared_cost - means[:, 1] ** 2) / max(1, n_problems - 1)
    return np.column_stack([means, means[:, 1] + np.sqrt(variance)])


def _thresholds(samples: Samples) -> list[float | None]:
    stated = samples.confidence[(samples.looks_right == 1) & ~np.isnan(samples.confidence)]
    if not len(stated):
        return [None]
    # The top one tells apart a model that is sure of all but a few answers.
    cuts = {*np.quantile(stated, _CONFIDENCE_QUANTILES, method="higher").tolist(), stated.max()}
    return [None, *sorted(float(cut) for cut in cuts if cut > stated.min())[:2]]


def _shortlist(profiles: Sequence[Profile]) -> set[str]:
    """The best local entry, a spread of those that are best at their cost, and then the rest."""
    ranked = sorted(profiles, key=lambda each: (-(each.quality or 0), each.effort))
    frontier = [ranked[0]]
    for profile in ranked:
        if profile.effort < frontier[-1].effort:
            frontier.append(profile)
    spread = np.linspace(0, len(frontier) - 1, MOST_ENTRIES - 1).round().astype(int)
    in_order = [
        *[each for each in ranked if each.is_local][:1],
        *(frontier[index] for index in spread),
        *ranked,
    ]
    return set([*dict.fromkeys(each.entry for each in in_order)][:MOST_ENTRIES])
