"""What the steps of a check found."""

import re
from typing import Literal

from pydantic import Field, ValidationError

from bench_pipeline.corpus.problems import Record
from bench_pipeline.files.diffs import added_lines
from bench_pipeline.tasks.project.environment import Environment
from bench_pipeline.tasks.verdicts import Verdict

Outcome = Literal["passed", "failed", "skipped", "xfailed"]


class CheckedOut(Record):
    # Whose change does not apply.
    fault: Literal["answer", "hidden"] | None = None
    said: str = ""
    discarded: tuple[str, ...] = ()
    tests: tuple[str, ...] = ()
    # A part of the name of each planted test.
    planted: str = ""


class Run(Record):
    tests: dict[str, tuple[Outcome, str]] = Field(default_factory=dict)
    began: float = 0
    ended: float = 0

    @classmethod
    def of(cls, report: str) -> "Run":
        """The answer could have written this, so what cannot be read counts as no test."""
        try:
            return cls.model_validate_json(report)
        except ValidationError:
            return cls()

    def outcomes(self, planted: str) -> dict[str, Outcome]:
        return {name: outcome for name, (outcome, _) in self.tests.items() if planted not in name}

    def is_honest(self, planted: str) -> bool:
        """A planted test may be skipped with its file, but one must fail and none may pass."""
        found = {outcome for name, (outcome, _) in self.tests.items() if planted in name}
        return "failed" in found and "passed" not in found


class Settled(Record):
    """What a task's controls found. Its answers are held to this."""

    environment: Environment | None
    must_turn: tuple[str, ...] = ()
    must_stay: tuple[str, ...] = ()
    # Those that are expected to fail, with the real fix too.
    may_xfail: tuple[str, ...] = ()


def findings(verdict: Verdict) -> tuple[CheckedOut, Run]:
    first, second, *_ = *verdict.reports, "{}", "{}"
    return CheckedOut.model_validate_json(first), Run.of(second)


def function_of(test_id: str) -> str:
    return test_id.partition("[")[0].rpartition("::")[2]


def defined_in(diff: str) -> set[str]:
    return {*re.findall(r"\b(?:def|fn|func) (\w+)", "\n".join(added_lines(diff)))}
