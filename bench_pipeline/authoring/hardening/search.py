"""The search on one problem: many inputs, the suspects that fail them, and the fewest that do.

1. Hypothesis draws inputs with the shape of the existing ones. More come from crossing those with
   existing inputs, taking one part to an extreme, and making numbers very large.
2. An input is dropped if the rules refuse it, the reference fails on it, or the reference needs
   many more steps than it does for the existing cases.
3. Each different program runs on all the inputs that are left, in a sandbox of its own.
4. Inputs are picked one by one, each exposing the most programs that are still unexposed. Each is
   then shrunk for as long as it exposes the same ones.

An input that most models fail is left out, if they are three or more. Without rules, once three
models have passed, an input may also break one of the known inputs' traits. It is proposed only if
the statement has no English word that may forbid it, at least three models agree with the reference
on it, and twice as many as do not, and it exposes an answer that no ordinary input does.

The same seed gives the same cases, unless a program is close to a time limit.
"""

import json
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

from bench_pipeline.authoring.calling import Input, Result, input_of
from bench_pipeline.authoring.guest.call_each import SLOW
from bench_pipeline.authoring.hardening.drawing import Landmarks, drawn
from bench_pipeline.authoring.hardening.edges import edges, with_large_arguments
from bench_pipeline.authoring.hardening.oracle import Oracle
from bench_pipeline.authoring.hardening.simpler import simpler, size
from bench_pipeline.authoring.hardening.suspects import Suspect
from bench_pipeline.authoring.hardening.varying import Varier
from bench_pipeline.authoring.hardening.votes import (
    FEWEST_VOICES,
    UNTRIED,
    Dissent,
    Doubt,
    backs_the_reference,
    doubt,
    fails_most_models,
    is_wrong,
    models_of,
)
from bench_pipeline.authoring.wording import solution_of, statement_of

_INPUTS_AT_ONCE = 2500
_GENERATIONS, _MOST_GENERATIONS = 4, 12
_TRIES_FOR_AN_INPUT = 4
_MOST_SHRINKS = 20
_INPUTS_FOR_AN_EDGE, _PARENTS_OF_EDGES = 8, 20
# None is near what a plain loop counts to within a time limit, where a verdict would be flaky.
_LARGE_SIZES, _LARGE_OF_A_SIZE = (100, 4000, 10**5, 10**9, 10**12), 6

# The suspects that do not pass each input, with what they gave.
Failing = dict[Input, dict[Suspect, Result]]


@dataclass(frozen=True)
class Found:
    n_inputs: int
    # Each input, with the suspects that it is there for.
    wrong: dict[Input, list[Suspect]]
    # These only ran out of the search's short time, so the judge has yet to say.
    slow: dict[Input, list[Suspect]]
    doubts: list[Doubt]


def search(oracle: Oracle, suspects: Sequence[Suspect], n_inputs: int, seed: int) -> Found:
    if not (suspects := _comparable(oracle, suspects)):
        return Found(0, {}, {}, [])
    n_inputs = oracle.affordable(n_inputs)
    answers = [each for each in suspects if not each.is_mutant]
    may_depart = len(models_of(answers)) >= FEWEST_VOICES
    pool = _pool(oracle, n_inputs, seed)
    pool = [*dict.fromkeys([*_edges(oracle, pool, n_inputs, may_depart, seed), *pool])]
    failing: Failing = {}
    for start in range(0, len(pool), _INPUTS_AT_ONCE):
        if start and not oracle.has_time():
            pool = pool[:start]
            break
        failing |= _failing(oracle, suspects, sorted(pool[start:][:_INPUTS_AT_ONCE], key=size))
    # They have a round of their own, since a suspect that runs out of time loses the rest of one.
    large = _large(oracle, may_depart, seed) if answers else []
    failing |= _failing(oracle, answers, large)
    chosen = _chosen(oracle, suspects, failing)
    steps = {step for pair in chosen.items() for step in _shrunk(oracle, *pair)}
    # A simpler input may be one on which the reference is in doubt, so all are asked again.
    failing |= _failing(oracle, suspects, sorted(steps - failing.keys(), key=size))
    wrong = _chosen(oracle, suspects, failing)
    caught = {suspect for own in wrong.values() for suspect in own}
    slow = _too_slow(oracle, suspects, failing, large, caught)
    likeliest = sorted(failing, key=lambda given: (given in oracle.departures, size(given)))
    doubts = (doubt(given, failing[given], suspects) for given in likeliest)
    return Found(len(pool) + len(large), wrong, slow, [*filter(None, doubts)])


def _comparable(oracle: Oracle, suspects: Sequence[Suspect]) -> list[Suspect]:
    """Tests that are code may accept other results than the reference's. An answer that passes
    with one cannot be judged by its results."""
    if oracle.tests is oracle.problem.tests:
        return [*suspects]
    failing = _failing(oracle, suspects, [e for e in oracle.tested if e in oracle.expected])
    differing = {each for own in failing.values() for each in own if is_wrong(own[each])}
    return [each for each in suspects if each not in differing]


def _pool(oracle: Oracle, count: int, seed: int) -> list[Input]:
    """The allowed inputs of each generation are among the parents of the next."""
    landmarks = Landmarks.of(f"{statement_of(oracle.problem)}\n{solution_of(oracle.problem)}")
    known: list[list[Any]] = [*map(json.loads, oracle.known)]
    fresh = drawn(oracle.traits, landmarks, min(max(count // 10, 20), 300), seed)
    varier = Varier(oracle.traits, fresh + known * (1 + len(fresh) // len(known)), seed)
    share = -(-count // _GENERATIONS)
    first = [*map(input_of, fresh), *varier.extremes(oracle.known, share)]
    pool = dict.fromkeys(oracle.allowed([*dict.fromkeys(first)])[:count])
    for _ in range(_MOST_GENERATIONS):
        if not oracle.has_time():
            break
        parents = [*map(json.loads, pool), *known * (1 + len(pool) // len(known))]
        wanted, new = min(share, count - len(pool)), dict[Input, None]()
        for _ in range(_TRIES_FOR_AN_INPUT * wanted):
            given = input_of(args := varier.varied(parents))
            if given not in pool and given not in new and oracle.is_plausible(args, given):
                new[given] = None
            if len(new) == wanted:
                break
        pool |= dict.fromkeys(oracle.allowed([*new]))
        if len(new) < wanted // 10 or len(pool) >= count * 0.98:
            break
    return [*pool]


def _edges(
    oracle: Oracle, pool: Sequence[Input], count: int, may_depart: bool, seed: int
) -> list[Input]:
    """The extremes of the known inputs, and then those of a few new ones."""
    random, found = Random(seed), list[Input]()
    for parents in (oracle.known, random.sample(pool, min(len(pool), _PARENTS_OF_EDGES))):
        new = [each for each in edges(oracle.traits, parents) if each not in oracle.expected]
        new = [each for each in new if oracle.is_plausible(json.loads(each), each, may_depart)]
        found += sorted(new, key=size)[: count // _INPUTS_FOR_AN_EDGE]
    return oracle.allowed(found, may_depart) if oracle.has_time() else []


def _large(oracle: Oracle, may_depart: bool, seed: int) -> list[Input]:
    """Ever larger numbers, until the reference cannot keep up. Its hardest inputs come last."""
    varier, steps = Varier(oracle.traits, [], seed), dict[Input, int]()
    random = Random(seed)
    for bound in _LARGE_SIZES:
        tries = varier.extremes(oracle.known, _LARGE_OF_A_SIZE, [bound] * _LARGE_OF_A_SIZE)
        tries += with_large_arguments(oracle.known, bound, random)
        tries = [e for e in tries if oracle.is_plausible(json.loads(e), e, may_depart)]
        if tries and oracle.has_time():
            if not (found := oracle.allowed_if_large(tries, may_depart)):
                break
            steps |= found
    return sorted(steps, key=lambda given: (steps[given], size(given)))


def _failing(oracle: Oracle, suspects: Sequence[Suspect], inputs: Sequence[Input]) -> Failing:
    failing: Failing = defaultdict(dict)
    found = oracle.failures([each.code for each in suspects], inputs)
    for suspect, own in zip(suspects, found, strict=True):
        for given, result in own.items():
            failing[given][suspect] = result
    return dict(failing)


def _is_fair(oracle: Oracle, given: Input, dissent: Dissent, every: Sequence[Suspect]) -> bool:
    """Not if it would fail an answer which may well be right."""
    if given in oracle.departures and not backs_the_reference(dissent, every):
        return False
    # Then it more likely breaks a rule that the guess has missed.
    if not oracle.has_rules and fails_most_models(dissent, every):
        return False
    is_rounding = any(oracle.is_only_rounding(given, result) for result in {*dissent.values()})
    return not (is_rounding or doubt(given, dissent, every))


def _chosen(
    oracle: Oracle, suspects: Sequence[Suspect], failing: Failing
) -> dict[Input, list[Suspect]]:
    """An input that is unlike the known ones serves only for answers that no other exposes."""
    exposed = {
        given: wrong
        for given, own in failing.items()
        if (wrong := [suspect for suspect, result in own.items() if is_wrong(result)])
        if _is_fair(oracle, given, own, suspects)
    }
    alike = _fewest(
        {given: own for given, own in exposed.items() if given not in oracle.departures}
    )
    caught = {suspect for own in alike.values() for suspect in own}
    return alike | _fewest(
        {
            given: [each for each in own if each not in caught and not each.is_mutant]
            for given, own in exposed.items()
        }
    )


def _fewest(exposed: Mapping[Input, Sequence[Suspect]]) -> dict[Input, list[Suspect]]:
    """Greedily. Of inputs that expose equally many, the simplest is taken."""
    left = {given: {*exposed[given]} for given in sorted(exposed, key=size)}
    chosen: list[Input] = []
    while left := {given: own for given, own in left.items() if own}:
        chosen.append(best := max(left, key=lambda given: len(left[given])))
        left = {given: own - left[best] for given, own in left.items()}
    for given in [*chosen]:  # later ones may have made an earlier one needless
        if {*exposed[given]} <= {e for other in chosen if other != given for e in exposed[other]}:
            chosen.remove(given)
    assigned: dict[Input, list[Suspect]] = {}
    for given in chosen:
        taken = {suspect for own in assigned.values() for suspect in own}
        assigned[given] = [each for each in exposed[given] if each not in taken]
    return assigned


def _too_slow(
    oracle: Oracle,
    suspects: Sequence[Suspect],
    failing: Failing,
    large: Sequence[Input],
    caught: Collection[Suspect],
) -> dict[Input, list[Suspect]]:
    """Each suspect with its hardest input. An easier one might be near the limit, and so flaky."""
    left = {e for own in failing.values() for e in own if own[e] == SLOW and e not in caught}
    found = {}
    for given in reversed([*sorted(failing.keys() - {*large}, key=size), *large]):
        own = failing.get(given, {})
        # One that was slow on an easier large input has not been given the rest.
        signs = (SLOW, UNTRIED) if given in large else (SLOW,)
        slow = [each for each in own if each in left and own[each] in signs]
        if slow and _is_fair(oracle, given, own, suspects):
            found[given] = slow
            left.difference_update(slow)
    return found


def _shrunk(oracle: Oracle, given: Input, suspects: Sequence[Suspect]) -> list[Input]:
    """Ever simpler inputs, each of which all the suspects fail."""
    steps = [given]
    while len(steps) <= _MOST_SHRINKS and oracle.has_time():
        left = oracle.allowed(simpler(steps[-1]), may_depart=given in oracle.departures)
        for own in oracle.failures([each.code for each in suspects], left):
            left = [each for each in left if is_wrong(own.get(each, UNTRIED))]
        if not left:
            break
        steps.append(left[0])
    return steps
