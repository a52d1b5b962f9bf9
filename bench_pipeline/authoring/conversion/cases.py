"""Recorded calls as cases that every language can be given."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bench_pipeline.authoring.conversion.comparisons import Comparison
from bench_pipeline.authoring.conversion.docstrings import Unstated
from bench_pipeline.authoring.conversion.inference import fits, plain
from bench_pipeline.authoring.conversion.outcomes import LeftOut
from bench_pipeline.authoring.recording import Call
from bench_pipeline.corpus.problems import Case
from bench_pipeline.corpus.signatures import Signature

# Of the inputs that EvalPlus adds. Compiled languages get each case as source, for every answer.
_MOST_FURTHER, _MOST_FURTHER_BYTES = 200, 30_000
_OVER_THE_LIMIT = "over the limit on cases"
# Statements round the results of their examples.
_EXAMPLE_TOLERANCE = 1e-6


def spread(inputs: list[Any], lost: Counter[str]) -> list[Any]:
    """Evenly, since inputs that were generated together are alike."""
    count = min(len(inputs), _MOST_FURTHER)
    lost[_OVER_THE_LIMIT] += len(inputs) - count
    return [inputs[n * len(inputs) // count] for n in range(count)]


def within_budget(cases: Sequence[Case], lost: Counter[str]) -> list[Case]:
    """The largest go first."""
    sizes = [len(json.dumps([each.args, each.expected])) for each in cases]
    room, kept = _MOST_FURTHER_BYTES, []
    for position in sorted(range(len(cases)), key=sizes.__getitem__):
        if (room := room - sizes[position]) >= 0:
            kept.append(position)
    lost[_OVER_THE_LIMIT] += len(cases) - len(kept)
    return [cases[position] for position in sorted(kept)]


@dataclass(frozen=True)
class Typed:
    signature: Signature
    comparison: Comparison

    def arguments(self, args: Sequence[Any]) -> list[Any] | None:
        kinds = [kind for _, kind in self.signature.parameters]
        if len(args) != len(kinds) or not all(map(fits, args, kinds)):
            return None
        return [kind.coerce(plain(each)) for each, kind in zip(args, kinds, strict=True)]

    def case(self, call: Call) -> Case | None:
        result = bool(call.result) if self.comparison.is_of_truth else call.result
        args, returns = self.arguments(call.args), self.signature.returns
        if call.fault or args is None or not fits(result, returns):
            return None
        return Case(args=args, expected=returns.coerce(plain(result)))

    def own_cases(self, calls: Sequence[Call]) -> list[Case]:
        cases: dict[str, Case] = {}
        for call in calls:
            if not (case := self.case(call)):
                raise LeftOut(f"one of its tests does not fit `{self.signature}`")
            if cases.setdefault(json.dumps(case.args), case) != case:
                raise LeftOut(
                    f"two tests differ only in their results once typed as `{self.signature}`"
                )
        return [*cases.values()]

    def further_cases(
        self, calls: Sequence[Call], own: Sequence[Case], lost: Counter[str]
    ) -> list[Case]:
        # Some languages count a string's bytes and others its characters.
        takes_any_text = not all(map(_is_ascii, own))
        seen, cases = {json.dumps(each.args) for each in own}, []
        for call in calls:
            if not (case := self.case(call)):
                lost["other types"] += 1
            elif not (takes_any_text or _is_ascii(case)):
                lost["text beyond ASCII"] += 1
            elif (key := json.dumps(case.args)) not in seen:
                seen.add(key)
                cases.append(case)
        return cases

    def holds(self, case: Case, again: Call) -> bool:
        found = self.case(again.model_copy(update={"args": case.args}))
        return found is not None and self.comparison.agrees(found.expected, case.expected)

    def example(self, args: list[Any] | None, stated: Any, call: Call) -> Case | None:
        """With the reference's result, unless the statement gives another."""
        if args is None or not (case := self.case(call.model_copy(update={"args": args}))):
            return None
        if stated is Unstated:
            return case
        tolerance = max(self.comparison.tolerance, _EXAMPLE_TOLERANCE)
        is_right = fits(stated, self.signature.returns) and replace(
            self.comparison, tolerance=tolerance
        ).agrees(self.signature.returns.coerce(plain(stated)), case.expected)
        return case if is_right else None


def _is_ascii(case: Case) -> bool:
    return json.dumps([case.args, case.expected], ensure_ascii=False).isascii()
