"""The four policies, trained on some problems and asked about others."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypedDict

import numpy as np

from bench_pipeline.config.router import RouterSettings
from bench_pipeline.routing.bandit import Bandit
from bench_pipeline.routing.cascade import Cascades, Plan, Stage, Step
from bench_pipeline.routing.learned import Predictor
from bench_pipeline.routing.measurements import Floats, Indices, Measurements
from bench_pipeline.routing.selector import (
    NoChoiceError,
    Options,
    Profile,
    known,
    objections,
    scores,
)
from bench_pipeline.stats.intervals import clopper_pearson

_BELIEFS = {
    "best": "its measured pass rate minus one standard deviation",
    "bandit": "a Thompson sample from the benchmark's and the reported outcomes",
    "learned": "the prediction for this request",
}


class Candidate(TypedDict):
    """An entry's figures, and its score or why it was ruled out. Callers index it by key."""

    entry: str
    is_local: bool
    quality: float | None
    cost_usd: float | None
    latency_s: float | None
    ci_low: float | None
    ci_high: float | None
    believed_quality: float | None
    score: float | None
    ruled_out: str | None


@dataclass(frozen=True)
class Choice:
    policy: str
    # Only a cascade has more than one.
    steps: tuple[Step, ...]
    reason: str
    # Of the whole plan on the benchmark, for one request. None is unknown.
    quality: float | None
    cost_usd: float | None
    latency_s: float | None
    candidates: list[Candidate] = field(repr=False)

    @property
    def entry(self) -> str:
        """The entry to call first."""
        return self.steps[0].entry


@dataclass(frozen=True)
class Policies:
    profiles: list[Profile]
    cascades: Cascades | None = None
    predictor: Predictor | None = None

    @classmethod
    def fit(
        cls, measured: Measurements, wanted: Collection[str], min_coverage: float = 1.0
    ) -> "Policies":
        """Every entry has a profile. Cascades and the predictor take those with enough answers."""
        profiles = [Profile.of(each, measured.samples[each.id]) for each in measured.entries]
        shared = measured.shared(min_coverage)
        if not shared.problems:
            return cls(profiles)
        joined = [each for each in profiles if each.entry in shared.samples]
        return cls(
            profiles,
            Cascades.fit(joined, shared.samples) if "cascade" in wanted else None,
            Predictor.fit(shared) if "learned" in wanted else None,
        )

    @cached_property
    def options(self) -> Options:
        return Options.of(self.profiles)

    @cached_property
    def bandit(self) -> Bandit:
        return Bandit(self.profiles)

    def beliefs(
        self, policy: str, requests: Sequence[str], generator: np.random.Generator
    ) -> Floats:
        """Each entry's quality as a policy sees it, with a row for each request."""
        if policy == "bandit":
            return self.bandit.draw(generator, len(requests))
        beliefs = np.tile([each.cautious_quality for each in self.profiles], (len(requests), 1))
        if policy == "learned" and self.predictor:
            names = [each.entry for each in self.profiles]
            columns = [names.index(name) for name in self.predictor.entries]
            beliefs[:, columns] = self.predictor.chances(requests)
        return beliefs

    def winners(self, beliefs: Floats, goal: RouterSettings) -> Indices:
        """For each row of beliefs, a position in `profiles`."""
        score = scores(self.options, beliefs, goal, self.options)
        if np.isneginf(score).all():
            raise self._no_choice(goal)
        winners: Indices = score.argmax(axis=1)
        return winners

    def cascade(self, goal: RouterSettings) -> tuple[Plan, Floats]:
        if not self.cascades:
            raise NoChoiceError("no entry has answered enough problems to make a cascade of.")
        if not (chosen := self.cascades.choose(goal, self.profiles)):
            raise self._no_choice(goal)
        return chosen

    def choose(self, goal: RouterSettings, request: str, generator: np.random.Generator) -> Choice:
        """A request is all that it is told, so no verdict on it can bear on the choice."""
        rows = self._candidates(goal)
        if goal.policy == "cascade":
            plan, expected = self.cascade(goal)
            assert self.cascades
            reason = (
                f"{plan} scores highest of {len(self.cascades.paths):,} cascades. Take a step only "
                "if the answer before it does not compile or fails a visible example"
            )
            if any(stage.min_confidence for stage in plan.stages):
                reason += ", or is less confident than its step asks"
            quality, cost, latency = map(known, expected)
            steps = plan.steps(generator)
            return Choice(goal.policy, steps, f"{reason}.", quality, cost, latency, rows)
        (beliefs,) = self.beliefs(goal.policy, [request], generator)
        winner = self.profiles[self.winners(beliefs[None], goal)[0]]
        score = scores(self.options, beliefs, goal, self.options)
        for row, belief, points in zip(rows, beliefs.tolist(), score.tolist(), strict=True):
            row["believed_quality"], row["score"] = belief, None if row["ruled_out"] else points
        rows.sort(key=lambda row: np.inf if row["score"] is None else -row["score"])
        return Choice(
            goal.policy,
            (Step(winner.entry),),
            _reason(goal, rows),
            *(winner.quality, winner.cost_usd, winner.latency_s, rows),
        )

    def _candidates(self, goal: RouterSettings) -> list[Candidate]:
        # An entry that cannot meet a floor or a ceiling alone may still be part of a cascade.
        found, rows = objections(self.options, goal), []
        for index, profile in enumerate(self.profiles):
            low, high = clopper_pearson((profile.quality or 0) * profile.trials, profile.trials)
            reasons = [reason for reason, is_out in found.items() if is_out[index]]
            rows.append(
                Candidate(
                    entry=profile.entry,
                    is_local=profile.is_local,
                    quality=profile.quality,
                    cost_usd=profile.cost_usd,
                    latency_s=profile.latency_s,
                    ci_low=low,
                    ci_high=high,
                    believed_quality=None,
                    score=None,
                    ruled_out=" and ".join(reasons) or None,
                )
            )
        return rows

    def _no_choice(self, goal: RouterSettings) -> NoChoiceError:
        reasons = "".join(
            f"\n  {row['entry']}: {row['ruled_out']}"
            for row in self._candidates(goal)
            if row["ruled_out"]
        )
        return NoChoiceError(f"no entry meets the constraints. Loosen one.{reasons}")

    def plain(self) -> dict[str, Any]:
        """For JSON: names and numbers, and no text of a problem."""
        parts = {
            "cascades": self.cascades and vars(self.cascades),
            "predictor": self.predictor and self.predictor._asdict(),
        }
        return {"profiles": self.profiles} | {
            part: values and {name: _listed(each) for name, each in values.items()}
            for part, values in parts.items()
        }

    @classmethod
    def of(cls, plain: dict[str, Any]) -> "Policies":
        cascades = predictor = None
        if found := plain["cascades"]:
            stages, paths = [Stage(*each) for each in found["stages"]], np.array(found["paths"])
            whole, shortened = (np.array(found[name], float) for name in ("whole", "shortened"))
            cascades = Cascades(stages, paths, whole, shortened)
        if found := plain["predictor"]:
            weights, intercepts = (np.array(found[name]) for name in ("weights", "intercepts"))
            predictor = Predictor(found["entries"], weights, intercepts)
        return cls([Profile(*each) for each in plain["profiles"]], cascades, predictor)


def _listed(value: object) -> object:
    """JSON has no NaN."""
    if not isinstance(value, np.ndarray):
        return value
    return np.where(np.isnan(value), None, value.astype(object)).tolist()  # type: ignore[call-overload]


def _reason(goal: RouterSettings, rows: list[Candidate]) -> str:
    first, *others = (row for row in rows if not row["ruled_out"])
    if not others:
        return f"{first['entry']} is the only entry that meets the constraints."
    reason = (
        f"{first['entry']} scores {first['score']:.3f}, and {others[0]['entry']} is next with "
        f"{others[0]['score']:.3f}. A score is {goal.quality_weight:g} x quality - "
        f"{goal.cost_weight:g} x relative cost - {goal.latency_weight:g} x relative latency, "
        f"where quality is {_BELIEFS[goal.policy]}."
    )
    if first["quality"] is None:
        reason += " Its quality has not been measured."
    if first["cost_usd"] is None:
        reason += " Its cost is unknown, and counts as the highest."
    return reason
