"""What came of one answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from bench_pipeline.languages.diagnostics import Diagnostic

_LOG_CHARACTERS = 4000
OUTCOMES = {
    "pass": "Every test passed.",
    "wrong_answer": "A test failed on what the answer returned.",
    "compile_error": "The answer does not compile.",
    "runtime_error": "It raised an error, crashed, ended early or lacks the function.",
    "timeout": "It reached its time limit.",
    "resource_limit": "It reached another limit, such as memory or output.",
    "no_answer": "The reply is empty, holds no code, or was cut off in its reasoning.",
    "tampered": "It failed, and tried to get around the tests.",
    "infra_error": "It could not be graded. `passed` is null, and the score leaves it out.",
}


@dataclass(frozen=True, slots=True)
class Verdict:
    outcome: str
    detail: str = ""
    # For code, where `detail` is for people: the limit that was reached, or how the answer ended.
    cause: str = ""
    log: str = ""
    cpu_s: float = 0.0
    compiler_output: str = ""
    # What each step printed, where the check has steps.
    reports: Sequence[str] = ()
    # For the grader to give the judge with later answers to the same tests.
    memo: str = ""
    # A kind works these out from the above each time, so that new rules need no regrading.
    is_applied: bool | None = None
    failed_tests: Sequence[str] | None = None
    flags: tuple[tuple[str, str], ...] = ()
    diagnostics: tuple[Diagnostic, ...] = ()

    @property
    def passed(self) -> bool | None:
        return None if self.outcome == "infra_error" else self.outcome == "pass"

    @property
    def may_be_the_hosts_doing(self) -> bool:
        """A stalled or starved host can cause these, so they count only if they happen twice."""
        return self.cause in ("wall", "killed")

    def diagnosed(self, diagnostics: Sequence[Diagnostic]) -> "Verdict":
        """With the compiler's output as messages that name the answer's own lines."""
        verdict = replace(self, compiler_output="", diagnostics=tuple(diagnostics))
        if self.outcome != "compile_error":
            return verdict
        errors = [str(each) for each in diagnostics if each.severity == "error"]
        log = "\n".join(errors) or self.compiler_output
        return replace(
            verdict, detail=errors[0] if errors else self.detail, log=log[:_LOG_CHARACTERS]
        )

    def columns(self) -> dict[str, Any]:
        of_a_patch = {"is_applied": self.is_applied, "failed_tests": self.failed_tests}
        return {
            "outcome": self.outcome,
            "passed": self.passed,
            "detail": self.detail,
            "log": self.log,
            "flags": [{"kind": kind, "evidence": evidence} for kind, evidence in self.flags],
        } | ({} if self.is_applied is None else of_a_patch)
