"""A check that a task kind brings with it: scripts, which run in turn as an answer would.

Each reads JSON and prints its findings, from which the kind draws the verdict on the host.
"""

import json
from typing import Any

from bench_pipeline.verification.guest.programs import Commands
from bench_pipeline.verification.guest.trial import Failed, Trial


class StepsCheck:
    def __init__(self, steps: list[dict[str, Any]], **pinned: Any) -> None:
        """`pinned` names what the scripts read, so that it is in the verdict's key."""
        self._steps = steps

    def __call__(self, trial: Trial, code: str) -> None:
        python = Commands()
        for step in self._steps:
            if step["starts_afresh"]:
                trial.clear()
            given = json.dumps(step["given"] | {"answer": code})
            printed, status = python.execute(trial, step["script"], given)
            if status:
                failure = python.failure(trial, status, "before it had reported")
                if step["runs_the_answer"]:
                    raise failure
                raise Failed("infra_error", failure.detail, "tests")
            trial.reports.append(printed)
            if printed.startswith('{"fault"'):
                return
