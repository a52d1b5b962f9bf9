"""For one problem: which inputs are allowed, what is expected, and which results are wrong."""

import json
import math
import time
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from bench_pipeline.authoring.calling import Allowance, Caller, Input, Result, input_of, value_of
from bench_pipeline.authoring.case_files import objections
from bench_pipeline.authoring.guest.call_each import SLOW, VALUE
from bench_pipeline.authoring.hardening.drawing import LARGEST_EXACT
from bench_pipeline.authoring.hardening.statements import bounds_in, open_steps, shown_calls
from bench_pipeline.authoring.hardening.traits import Traits
from bench_pipeline.authoring.wording import statement_of
from bench_pipeline.corpus.formats.native import RULES_FILE
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, PythonTests, StdioTests
from bench_pipeline.verification.guest.comparison import matches, output_matches

# New cases are for people to read, and each is run for every answer.
_MOST_CHARACTERS = 1500
_LEAST_STEPS, _MOST_STEPS = 5_000, 2_000_000
# If an input may take the reference more steps than this, fewer inputs are tried.
_AFFORDABLE_STEPS = 50_000
# A few inputs are there to be large. They may take the reference longer than the rest.
_OF_A_LARGE_INPUT = Allowance(0.5, 2.0, _MOST_CHARACTERS, most_steps=200_000)
# With depth to spare, a stack that overflows here overflows before the judge too.
_OF_A_SUSPECT = Allowance(0.1, 1.0, 4 * _MOST_CHARACTERS, spare_depth=500)
_ROUNDING = 1e-6
_MOST_RECORDED = 200


class Unsearchable(Exception):
    """Why one problem is left as it is."""


class Callers(NamedTuple):
    own: Caller
    # For rules and checkers, which are Python whatever the suite's language.
    python: Caller


class Oracle:
    def __init__(self, problem: Problem, rules: str | None, callers: Callers) -> None:
        self._ends_s, self.is_cut_short = math.inf, False
        self.problem, self._rules, self._callers = problem, rules, callers
        self.tests: CaseTests | StdioTests = CaseTests(cases=[], tolerance=_ROUNDING)
        if isinstance(problem.tests, CaseTests | StdioTests):
            self.tests = problem.tests
        self._tolerance, self._checker = self.tests.tolerance, self.tests.checker
        self.expected: dict[Input, Result] = {}
        self._refused: set[Input] = set()
        # Allowed inputs that are unlike the known ones, each with the way in which it is.
        self.departures: dict[Input, str] = {}
        self._open_steps = open_steps(statement_of(problem))
        self.tested = self._tested_inputs()
        self.known = [*dict.fromkeys([*self.tested, *self._shown_inputs()])]
        self.traits = Traits([*map(json.loads, self.known)], bounds_in(statement_of(problem)))
        self._longest = min(_MOST_CHARACTERS, 200 + 2 * max(map(len, self.known)))
        self._of_reference = self._allowance()
        self._has_huge_numbers = any(
            _is_huge([case.args, case.expected]) for case in self.tests.cases
        )
        self._require_rules_fit()
        self._admit(self.known, self._of_reference)

    @property
    def has_rules(self) -> bool:
        return self._rules is not None

    def stop_after(self, seconds: float) -> None:
        self._ends_s = time.monotonic() + seconds

    def has_time(self) -> bool:
        """Asked before each round of a search. A round has limits of its own."""
        self.is_cut_short |= time.monotonic() > self._ends_s
        return not self.is_cut_short

    def affordable(self, n_inputs: int) -> int:
        steps = max(self._of_reference.most_steps, _AFFORDABLE_STEPS)
        return -(-n_inputs * _AFFORDABLE_STEPS // steps)

    def is_plausible(self, args: list[Any], given: Input, may_depart: bool = False) -> bool:
        """As far as can be told with no sandbox."""
        if len(given) > self._longest or given in self._refused:
            return False
        if _is_huge(args) and not self._has_huge_numbers:
            return False
        if self.problem.signature:
            try:
                if input_of(self.problem.typed_signature.arguments(args)) != given:
                    return False
            except ValueError:
                return False
        if self.has_rules or not may_depart:
            return self.has_rules or self.traits.allows(args)
        steps = self.traits.departures(args)
        return len(steps) <= 1 and steps <= self._open_steps

    def allowed(self, inputs: Sequence[Input], may_depart: bool = False) -> list[Input]:
        """Those that keep to the rules, and for which the reference soon gives a value."""
        self._admit(self._within_rules(inputs, may_depart), self._of_reference)
        return [e for e in inputs if e in self.expected if may_depart or e not in self.departures]

    def allowed_if_large(self, inputs: Sequence[Input], may_depart: bool) -> dict[Input, int]:
        """With the steps that the reference takes, in a language whose steps can be counted."""
        steps = dict.fromkeys(self._within_rules(inputs, may_depart), 0)
        if self.problem.language == "python":
            counts = self._from_reference([*steps], replace(_OF_A_LARGE_INPUT, gives_steps=True))
            steps = {e: value_of(n) for e, n in zip(steps, counts, strict=True) if _is_json(n)}
        self._admit([*steps], replace(_OF_A_LARGE_INPUT, most_steps=0))
        return {given: count for given, count in steps.items() if given in self.expected}

    def case(self, given: Input) -> Case:
        return Case(args=json.loads(given), expected=self._typed(self.expected[given]))

    def posing(self, inputs: Iterable[Input]) -> Problem:
        """The problem with these as its only cases."""
        cases = [*map(self.case, inputs)]
        return self.problem.changed(tests=self.tests.model_copy(update={"cases": cases}))

    def failures(self, codes: Sequence[str], inputs: Sequence[Input]) -> list[dict[Input, Result]]:
        """For each program, the results that the judge would not accept, or that it lacks."""
        found = [
            {
                given: result
                for given, result in zip(inputs, results, strict=True)
                if result != self.expected[given]
                if self._checker or not self._is_near(given, result, self._tolerance)
            }
            for results in self._callers.own.results(self.problem, codes, inputs, _OF_A_SUSPECT)
        ]
        return self._rejected_by_checker(found) if self._checker else found

    def is_only_rounding(self, given: Input, result: Result) -> bool:
        return self._is_near(given, result, max(self._tolerance, _ROUNDING))

    def _is_near(self, given: Input, result: Result, tolerance: float) -> bool:
        try:
            value, expected = value_of(result), self._typed(self.expected[given])
        except ValueError:
            return False
        if isinstance(self.tests, StdioTests):
            by_value = self.tests.numbers_by_value
            return isinstance(value, str) and output_matches(value, expected, tolerance, by_value)
        return matches(value, expected, tolerance)

    def _rejected_by_checker(self, found: list[dict[Input, Result]]) -> list[dict[Input, Result]]:
        pairs = sorted({pair for own in found for pair in own.items() if pair[1][:1] == VALUE})
        asked = [
            f"[{given[1:-1] if self.problem.is_stdio else given}, "
            f"{self.expected[given][1:]}, {result[1:]}]"
            for given, result in pairs
            if _is_json(result)
        ]
        source = f"{self._checker}\n\ndef _is_right(*args):\n    return bool(check(*args))\n"
        said = self._callers.python.of_script(source, "_is_right", asked)
        verdicts = zip((pair for pair in pairs if _is_json(pair[1])), said, strict=True)
        right = {pair for pair, verdict in verdicts if verdict in (f"{VALUE}true", SLOW, "")}
        return [dict(pair for pair in own.items() if pair not in right) for own in found]

    def _typed(self, result: Result) -> Any:
        value = value_of(result)
        signature = self.problem.signature and self.problem.typed_signature
        return signature.returns.coerce(value) if signature else value

    def _within_rules(self, inputs: Sequence[Input], may_depart: bool) -> list[Input]:
        """Of those that are new."""
        new = [each for each in dict.fromkeys(inputs) if each not in self.expected]
        new = [each for each in new if self.is_plausible(json.loads(each), each, may_depart)]
        self._refused.update(new)
        if self._rules is not None:
            said = objections(self._callers.python, self._rules, new)
            return [given for given, objection in zip(new, said, strict=True) if not objection]
        if may_depart:
            self.departures |= {e: s for e in new for s in self.traits.departures(json.loads(e))}
        return new

    def _admit(self, inputs: Sequence[Input], allowance: Allowance) -> None:
        results = self._from_reference(inputs, allowance)
        for given, result in zip(inputs, results, strict=True):
            try:
                value = self._typed(result)
            except ValueError:
                continue
            if self._has_huge_numbers or not _is_huge(value):
                self.expected[given] = result

    def _from_reference(self, inputs: Sequence[Input], allowance: Allowance) -> list[Result]:
        codes = [self.problem.reference or ""]
        return self._callers.own.results(self.problem, codes, inputs, allowance)[0]

    def _allowance(self) -> Allowance:
        """A new input may take the reference about as long as the known ones do."""
        counting = Allowance(2.0, 10.0, _MOST_CHARACTERS, _MOST_STEPS, gives_steps=True)
        if self.problem.language != "python":
            return Allowance(2.0, 2.0)
        results = self._from_reference(self.known, counting)
        steps = sorted(value_of(each) if each[:1] == VALUE else _MOST_STEPS for each in results)
        most = min(_MOST_STEPS, max(_LEAST_STEPS, 3 * steps[len(steps) * 2 // 3]))
        return replace(counting, most_steps=most, gives_steps=False)

    def _tested_inputs(self) -> list[Input]:
        problem = self.problem
        if isinstance(problem.tests, PythonTests):
            found = self._callers.python.inputs_tested(problem, problem.tests)[:_MOST_RECORDED]
        else:
            found = [input_of(each.args) for each in (*problem.examples, *self.tests.cases)]
        small = [each for each in dict.fromkeys(found) if len(each) <= _MOST_CHARACTERS]
        small = [each for each in small if len(json.loads(each)) == len(json.loads(small[0]))]
        if not small or small == ["[]"]:
            raise Unsearchable("its tests have no small input of plain data to start from")
        return small

    def _shown_inputs(self) -> list[Input]:
        if self.has_rules or not isinstance(self.problem.tests, PythonTests):
            return []
        shown = shown_calls(statement_of(self.problem), self.problem.entry_point)
        return [e for e in shown if len(json.loads(e)) == len(json.loads(self.tested[0]))]

    def _require_rules_fit(self) -> None:
        if self._rules is None:
            return
        said = objections(self._callers.python, self._rules, self.known)
        for given, objection in zip(self.known, said, strict=True):
            if objection:
                raise Unsearchable(f"{RULES_FILE} refuses its own case {given:.200}: {objection}")


def _is_json(result: Result) -> bool:
    try:
        value_of(result)
    except ValueError:
        return False
    return True


def _is_huge(value: Any) -> bool:
    if isinstance(value, list | dict):
        return any(map(_is_huge, value.values() if isinstance(value, dict) else value))
    return isinstance(value, int | float) and abs(value) > LARGEST_EXACT
