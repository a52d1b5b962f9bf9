"""What programs return for inputs, where the judge would say only whether they pass."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from bench_pipeline.authoring.guest import call_each
from bench_pipeline.authoring.guest.call_each import ERROR, SLOW, VALUE
from bench_pipeline.authoring.recording import Run, record
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Case, CaseTests, Problem, PythonTests
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.language import Language
from bench_pipeline.progress import no_progress
from bench_pipeline.sandbox.guest.supervision import Limits
from bench_pipeline.tasks.kind import Check, Step, in_steps
from bench_pipeline.tasks.registry import NO_SOURCES, Tasks
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.batches import Batch
from bench_pipeline.verification.sharing import workers_for
from bench_pipeline.verification.workers import Workers

# A call's arguments as JSON, and what came of it as `call_each` prints it. They stay text, because
# nearly all that is done with them is to find which are equal.
Input = str
Result = str
_LEAST_PROCESS_S = 60.0
# Outside Python the calls are source, and compilers limit the size of a function.
_CALLS_A_PROGRAM = 100


@dataclass(frozen=True)
class Allowance:
    each_s: float
    total_s: float
    most_characters: int = 1 << 24
    # Lines of Python. Unlike time, their number is the same in every run. 0 counts none.
    most_steps: int = 0
    # In place of each value.
    gives_steps: bool = False
    # Frames of Python's stack, beyond those that it usually allows.
    spare_depth: int = 0


def input_of(args: Sequence[Any]) -> Input:
    return json.dumps(args)


def value_of(result: Result) -> Any:
    """Raises ValueError if there is none."""
    with suppress(ValueError, RecursionError):
        if result.startswith(VALUE):
            return json.loads(result[1:], strict=False)
    raise ValueError(result[1:] or ("it took too long" if result == SLOW else "it was not tried"))


def why_not_callable(problem: Problem) -> str | None:
    if problem.language == "python" or problem.signature:
        return None
    return "only Python's results can be read without a signature; use a reference.py"


class Caller:
    def __init__(self, language: Language, settings: Sandbox, workers: Workers) -> None:
        self.language = language
        self._settings = settings
        self._workers = workers

    def results(
        self, problem: Problem, codes: Sequence[str], inputs: Sequence[Input], allowance: Allowance
    ) -> list[list[Result]]:
        """For each program, a result for each input. Each program has a sandboxed process."""
        if not (inputs and codes):
            return [[] for _ in codes]
        if self.language.id != "python":
            parts = [inputs[n:][:_CALLS_A_PROGRAM] for n in range(0, len(inputs), _CALLS_A_PROGRAM)]
            return [
                [each for part in parts for each in self._printed(problem, code, part, allowance)]
                for code in codes
            ]
        prelude = self.language.check(problem.changed(tests=CaseTests(cases=[])))["prelude"]
        return self._called(problem.entry_point, prelude, codes, inputs, allowance)

    def of_script(self, source: str, function: str, inputs: Sequence[Input]) -> list[Result]:
        """For a problem's own Python, such as its rules."""
        allowance = Allowance(self._settings.timeout_s, _LEAST_PROCESS_S)
        return self._called(function, "", [source], inputs, allowance)[0] if inputs else []

    def inputs_tested(self, problem: Problem, tests: PythonTests) -> list[Input]:
        """What the tests call the reference with, as far as JSON can hold it."""
        run = Run.of_tests(problem.reference or "", problem.entry_point, tests.source)
        (found,) = record(self._workers, self._settings, {problem.id: run}, no_progress).values()
        calls = [] if isinstance(found, str) else found.calls
        return [input_of(each.args[: each.n_given]) for each in calls if each.is_plain]

    def _called(
        self,
        entry_point: str,
        prelude: str,
        codes: Sequence[str],
        inputs: Sequence[Input],
        allowance: Allowance,
    ) -> list[list[Result]]:
        given = {"entry_point": entry_point, "prelude": prelude, "inputs": [*inputs]}
        step = Step(call_each.__name__, given | asdict(allowance), runs_the_answer=True)
        cpu_s = _LEAST_PROCESS_S + 3 * (allowance.total_s + allowance.each_s)
        return [_read(each, len(inputs)) for each in self._run(Check(in_steps(step)), codes, cpu_s)]

    def _printed(
        self, problem: Problem, code: str, inputs: Sequence[Input], allowance: Allowance
    ) -> list[Result]:
        """One failure loses all that a program printed, so the first is found by halving."""
        results = [""] * len(inputs)
        spans, has_failed = [(0, len(inputs))], False
        while spans:
            start, stop = spans.pop()
            cases = [Case(args=json.loads(each), expected=None) for each in inputs[start:stop]]
            posed = problem.changed(tests=CaseTests(cases=cases))
            calls = Tasks(self.language, NO_SOURCES).kind_of(posed).check(posed, None)
            tests = {"kind": "results"} | {key: calls.tests[key] for key in ("commands", "around")}
            check = Check(tests, calls.needs, reserved_mb=calls.reserved_mb)
            (verdict,) = self._run(check, [code], allowance.total_s)
            if verdict.passed and len(verdict.reports) == len(cases):
                results[start:stop] = [VALUE + each for each in verdict.reports]
            elif len(cases) == 1 or verdict.outcome == "compile_error":
                results[start] = SLOW if verdict.outcome == "timeout" else ERROR + verdict.detail
                has_failed = True
            elif not has_failed:
                spans += [((start + stop) // 2, stop), (start, (start + stop) // 2)]
        return results

    def _run(self, check: Check, codes: Sequence[str], cpu_s: float) -> list[Verdict]:
        settings = self._settings
        limits = Limits(cpu_s, settings.memory_mb, settings.output_mb, check.reserved_mb)
        size = -(-len(codes) // settings.workers)
        batches = [
            Batch(check.tests, limits, [*codes[start : start + size]], check.needs)
            for start in range(0, len(codes), size)
        ]
        finished = dict(self._workers.run(batches))
        verdicts = [verdict for position in sorted(finished) for verdict in finished[position]]
        if broken := next((each for each in verdicts if each.passed is None), None):
            raise BenchError(f"a program could not be run: {broken.detail}")
        return verdicts


def _read(verdict: Verdict, count: int) -> list[Result]:
    """The program could have written anything there. Then nothing is known of it."""
    with suppress(ValueError, IndexError, RecursionError):
        found = json.loads(verdict.reports[0])
        if isinstance(found, list) and len(found) == count and {*map(type, found)} == {str}:
            return found
    return [""] * count


@contextmanager
def open_caller(language: Language, settings: Sandbox) -> Iterator[Caller]:
    with workers_for(language, settings) as workers:
        yield Caller(language, settings, workers)
