"""A reference's calls and results. It runs in the sandbox, and only JSON comes back."""

import base64
import json
import pickle
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from pydantic import Field

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Record
from bench_pipeline.errors import BenchError
from bench_pipeline.progress import Progress
from bench_pipeline.sandbox.guest.supervision import Limits
from bench_pipeline.tasks.kind import REFERENCE_ALLOWANCE, Step, in_steps
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.batches import Batch
from bench_pipeline.verification.workers import Workers

_RECORDER = f"{__package__}.guest.recorder"


class Unordered(list[Any]):
    """The items of a set."""


@dataclass(frozen=True)
class Foreign:
    """A value that no native type holds."""

    description: str
    is_true: bool

    def __bool__(self) -> bool:
        return self.is_true


class Call(Record):
    # With the defaults of any that were not given.
    args: list[Any] = Field(default_factory=list)
    n_given: int = 0
    result: Any = None
    # Why it cannot be a case.
    fault: str | None = None

    @property
    def is_plain(self) -> bool:
        """Whether JSON holds its arguments, given that a tuple may become a list."""
        return not self.fault and _is_plain(self.args[: self.n_given])


def _is_plain(value: Any) -> bool:
    if isinstance(value, Unordered | Foreign):
        return False
    items = value.values() if isinstance(value, dict) else value
    return not isinstance(value, list | tuple | dict) or all(map(_is_plain, items))


class Recording(Record):
    parameters: list[str]
    calls: list[Call]


class Run(NamedTuple):
    reference: str
    given: dict[str, Any]

    @classmethod
    def of_tests(cls, reference: str, entry_point: str, tests: str) -> "Run":
        return cls(reference, {"entry_point": entry_point, "tests": tests})

    @classmethod
    def of_inputs(cls, reference: str, entry_point: str, inputs: list[Any], n_own: int) -> "Run":
        """Each input after the first `n_own` has only a short time."""
        packed = base64.b64encode(pickle.dumps(inputs, protocol=4)).decode()
        return cls(reference, {"entry_point": entry_point, "inputs": packed, "n_own": n_own})


def record(
    workers: Workers, settings: Sandbox, runs: Mapping[str, Run], progress: Progress
) -> dict[str, Recording | str]:
    """For each run, its recording, or why it has none."""
    cpu_s = settings.timeout_s * REFERENCE_ALLOWANCE
    limits = Limits(cpu_s, settings.memory_mb, settings.output_mb)
    batches = [
        Batch(in_steps(Step(_RECORDER, run.given, runs_the_answer=True)), limits, [run.reference])
        for run in runs.values()
    ]
    names, found = [*runs], {}
    for position, (verdict,) in workers.run(batches):
        if verdict.passed is None:
            raise BenchError(f"{names[position]} could not be recorded: {verdict.detail}")
        found[names[position]] = _read(verdict)
        progress(len(found), len(names))
    return found


def _read(verdict: Verdict) -> Recording | str:
    if not verdict.passed:
        return f"its reference does not finish: {verdict.detail}"
    try:
        # The reference shares the recorder's process, so this may be anything.
        report = json.loads(verdict.reports[0].rstrip().rpartition("\n")[2], object_hook=_untagged)
        if "fault" in report:
            return str(report["fault"])
        return Recording.model_validate(report)
    except (ValueError, TypeError, RecursionError):
        return "its reference ends or disturbs the recording of its calls"


def _untagged(value: dict[str, Any]) -> Any:
    match value:
        case {"tuple": items}:
            return tuple(items)
        case {"set": items}:
            return Unordered(items)
        case {"dict": pairs}:
            return dict(pairs)
        case {"other": description, "is_true": is_true}:
            return Foreign(str(description), bool(is_true))
    return value
