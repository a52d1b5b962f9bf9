"""Tests of a Python function, run against its stand-in."""

import random
from typing import Any

from bench_pipeline.verification.guest.comparison import Cases
from bench_pipeline.verification.guest.stand_in import StandIn
from bench_pipeline.verification.guest.trial import Failed, Trial, brief

_TESTS_NAME = "tests.py"


class FunctionCheck:
    def __init__(self, prelude: str, entry_point: str) -> None:
        self._entry_point = entry_point
        self._prelude = compile(prelude, "prompt.py", "exec")

    def __call__(self, trial: Trial, code: str) -> None:
        function = StandIn(trial, self._prelude, code, self._entry_point)
        try:
            self._test(function)
        except MemoryError:
            detail = f"the tests ran out of memory after {function.last_call()}"
            raise Failed("resource_limit", detail, "memory") from None
        except (Exception, SystemExit) as error:
            if function.raised and error is function.raised[0]:
                raise Failed("runtime_error", function.raised[1]) from None
            raise function.fatal or Failed(
                "wrong_answer", self._explained(error, function)
            ) from None
        if function.fatal:
            raise function.fatal

    def _test(self, function: StandIn) -> None:
        raise NotImplementedError

    def _explained(self, error: BaseException, function: StandIn) -> str:
        return f"{function.last_call()}, {error}"


class CasesCheck(FunctionCheck):
    def __init__(
        self, prelude: str, entry_point: str, process_per_case: bool, **cases: Any
    ) -> None:
        super().__init__(prelude, entry_point)
        self._cases = Cases(**cases)
        every = self._cases.all
        self._groups = [[case] for case in every] if process_per_case else [every]
        self._group = every

    def __call__(self, trial: Trial, code: str) -> None:
        for group in self._groups:
            self._group = group
            super().__call__(trial, code)
            trial.end()

    def _test(self, function: StandIn) -> None:
        for case in self._group:
            if objection := self._cases.objection(case, function(*case["args"])):
                raise AssertionError(objection)


class SourceCheck(FunctionCheck):
    """Tests that are Python source. They see the prompt's helpers, never the answer's."""

    def __init__(self, source: str, **function: str) -> None:
        super().__init__(**function)
        self._lines = source.split("\n")
        self._tests = compile(source, _TESTS_NAME, "exec")

    def _test(self, function: StandIn) -> None:
        random.seed(0)
        names: dict[str, Any] = {"__name__": "tests"}
        exec(self._prelude, names)
        names[self._entry_point] = function
        exec(self._tests, names)
        # The function may itself be called `check`, and be called by that name in the tests.
        check, names[self._entry_point] = names["check"], function
        check(function)

    def _explained(self, error: BaseException, function: StandIn) -> str:
        line, step = "", error.__traceback__
        while step:
            if step.tb_frame.f_code.co_filename == _TESTS_NAME:
                line = f" `{self._lines[step.tb_lineno - 1].strip()[:200]}`"
            step = step.tb_next
        cause = (
            ""
            if isinstance(error, AssertionError)
            else f" with {type(error).__name__}{brief(error.args)}"
        )
        return f"{function.last_call()}, which fails{line}{cause[:200]}"
