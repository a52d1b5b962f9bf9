"""Cross-validation: each policy is trained on some problems and replayed on the others."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from bench_pipeline.config.router import RouterSettings
from bench_pipeline.routing.cascade import Plan
from bench_pipeline.routing.measurements import Floats, Indices, Measurements, request_of
from bench_pipeline.routing.policies import Policies
from bench_pipeline.routing.selector import NoChoiceError

REPEATS = 10
# Ceilings on the cost of a request, as fractions of the best entry's on the training problems.
CASCADE_BUDGETS = (0.05, 0.1, 0.15, 0.25, 1 / 3, 0.5, 1.0)
LEARNED_BUDGETS = (0.5,)
_COST_WEIGHTS = (0.0, *np.geomspace(0.01, 10, 31).tolist())
_BANDIT_DRAWS = 500


class Decision(NamedTuple):
    name: str
    kind: str
    # A cascade for every request, or else a row for each: the chance that it goes to each entry.
    choice: Plan | Floats


@dataclass
class Replayed:
    kind: str
    # For each repeat, the pass rate, cost and latency as three rows with a column a problem.
    outcomes: Floats
    n_folds: int = 0
    # How many requests went to each entry, or by each cascade.
    plans: Counter[str] = field(default_factory=Counter)


def decisions(
    training: Measurements,
    requests: Sequence[str],
    goal: RouterSettings,
    kinds: Collection[str],
    generator: np.random.Generator,
) -> Iterator[Decision]:
    """Every choice of a fold. Of the problems that it is scored on, it has only their wording."""
    policies = Policies.fit(training, kinds)
    one_hot = np.eye(len(policies.profiles))
    priced = [each for each in policies.profiles if each.cost_usd is not None]
    best = max(priced, key=lambda each: each.quality or 0, default=None)
    best_cost = best.cost_usd if best else None
    thrifty = goal.model_copy(update={"quality_weight": 1, "cost_weight": 0, "latency_weight": 0})

    for kind in (each for each in ("best", "bandit", "learned") if each in kinds):
        with suppress(NoChoiceError):
            asked = [""] * _BANDIT_DRAWS if kind == "bandit" else requests
            beliefs = policies.beliefs(kind, asked, generator)
            shares = one_hot[policies.winners(beliefs, goal)]
            if kind == "bandit":  # it is told no outcome here, for those are hidden verdicts
                shares = np.tile(shares.mean(axis=0), (len(requests), 1))
            yield Decision(f"{kind} policy", kind, shares)
            for part in LEARNED_BUDGETS if kind == "learned" and best_cost else ():
                weighted = _within(policies, training, thrifty, part * (best_cost or 0), generator)
                shares = one_hot[policies.winners(beliefs, weighted)]
                yield Decision(f"learned at {part:.0%}", kind, shares)
    if "cascade" not in kinds:
        return
    with suppress(NoChoiceError):
        yield Decision("cascade policy", "cascade", policies.cascade(goal)[0])
    for part in CASCADE_BUDGETS if best_cost else ():
        ceiling = part * (best_cost or 0)
        if goal.max_cost_usd is None or ceiling <= goal.max_cost_usd:
            with suppress(NoChoiceError):
                plan, _ = policies.cascade(thrifty.model_copy(update={"max_cost_usd": ceiling}))
                yield Decision(f"cascade at {part:.0%}", "cascade", plan)


def _within(
    policies: Policies,
    training: Measurements,
    goal: RouterSettings,
    ceiling: float,
    generator: np.random.Generator,
) -> RouterSettings:
    """The least weight on cost that keeps the learned policy's training problems in budget."""
    beliefs = policies.beliefs("learned", [*map(request_of, training.problems)], generator)
    for weight in _COST_WEIGHTS:
        weighted = goal.model_copy(update={"cost_weight": weight})
        if policies.options.cost_usd[policies.winners(beliefs, weighted)].mean() <= ceiling:
            return weighted
    raise NoChoiceError


def fold_decisions(
    measured: Measurements, goal: RouterSettings, kinds: Collection[str], seed: int, repeat: int
) -> Iterator[tuple[Indices, list[Decision]]]:
    for fold, (training, test) in enumerate(measured.folds([seed, repeat])):
        requests = [request_of(measured.problems[index]) for index in test]
        generator = np.random.default_rng([seed, repeat, fold])
        yield test, [*decisions(measured.take(training), requests, goal, kinds, generator)]


def cross_validate(
    measured: Measurements, goal: RouterSettings, kinds: Collection[str], seed: int, repeats: int
) -> dict[str, Replayed]:
    """A policy is left out if in some fold it had no choice, or its problems would be easier."""
    singles = np.array([each.outcomes() for each in measured.samples.values()])
    shape = repeats, 3, len(measured.problems)
    replayed: dict[str, Replayed] = defaultdict(lambda: Replayed("", np.zeros(shape)))
    cascades: dict[Plan, Floats] = {}
    n_folds = 0
    for repeat in range(repeats):
        for test, made in fold_decisions(measured, goal, kinds, seed, repeat):
            n_folds += 1
            for name, kind, choice in made:
                own = replayed[name]
                own.kind, own.n_folds = kind, own.n_folds + 1
                if isinstance(choice, Plan):
                    if choice not in cascades:
                        cascades[choice] = choice.outcomes(measured.samples)
                    own.outcomes[repeat][:, test] = cascades[choice][:, test]
                    label = str(Plan(choice.stages)) + " in part" * (choice.share < 1)
                    own.plans[label] += len(test)
                else:
                    shares = choice.T[:, None]
                    # An entry that is never called adds nothing, even if its cost is unknown.
                    parts = np.where(shares > 0, shares * singles[:, :, test], 0)
                    own.outcomes[repeat][:, test] = parts.sum(axis=0)
                    own.plans.update(dict(zip(measured.samples, choice.sum(axis=0), strict=True)))
    return {name: each for name, each in replayed.items() if each.n_folds == n_folds}
