"""Grading inside another program, such as a training loop, with sandboxes that stay warm."""

import os
import threading
import weakref
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from pydantic import ValidationError

from bench_pipeline.api import given_answers, suites
from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.file import CONFIG_FILE
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.environments.locks import flagged_pins
from bench_pipeline.errors import BenchError, InputError, suggestion
from bench_pipeline.progress import no_progress
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification.answers import Answer, extract_and_grade, shares_passed
from bench_pipeline.verification.cache import cache_file
from bench_pipeline.verification.controls import require_enough, run_controls
from bench_pipeline.verification.grader import open_grader

_ARGUMENT_FOR = {"backend": "sandbox", "timeout_s": "timeout"}


@dataclass(frozen=True, slots=True)
class Verdict:
    """What came of one answer. `passed` is None if it could not be judged."""

    task_id: str
    passed: bool | None
    outcome: str
    detail: str
    # None unless it was asked for, or where the cases cannot be counted.
    share_passed: float | None
    # What was taken from the answer and run, and what that printed.
    code: str | None
    log: str
    flags: Mapping[str, str]
    assurance: str


class Grader:
    """Grades batches of answers to one suite. Threads may share it. Close it, or use `with`."""

    def __init__(
        self,
        problems: str | os.PathLike[str],
        *,
        suite: str | None = None,
        language: str | None = None,
        tests: str | None = None,
        packages: Sequence[str] | None = None,
        sandbox: str | None = None,
        workers: int | None = None,
        timeout: float | None = None,
        allow_held_out: bool = False,
        cache: bool = True,
    ) -> None:
        """`problems` is a suite's file or folder, or a project's folder, of which `suite` names
        one. The cache keeps controls, and never an answer."""
        self._path = Path(problems)
        if (self._path / CONFIG_FILE).is_file():
            if language or tests or packages:
                raise InputError(f"{CONFIG_FILE} sets a suite's language, tests and packages.")
            opened = suites.of_project(self._path, suite)
        elif suite:
            raise InputError(f"`suite` is for a project, and {problems} has no {CONFIG_FILE}.")
        else:
            opened = suites.of_path(self._path, language, tests)
        settings = _changed(opened.settings, backend=sandbox, workers=workers, timeout_s=timeout)
        chosen = opened.language
        if packages:
            names = [packages] if isinstance(packages, str) else [*packages]
            chosen = chosen.having(flagged_pins(names, None))
        self._problems = {each.id: each for each in opened.problems}
        self._allows_held_out = allow_held_out
        self._controls: dict[str, Control] = {}
        self._controlling = threading.Lock()
        self._pid, closing = os.getpid(), ExitStack()
        self._for_controls = closing.enter_context(
            open_grader(chosen, settings, None, cache_file() if cache else None, opened.sources)
        )
        self._for_answers = self._for_controls.forgetful()
        self._finalizer = weakref.finalize(self, _close, closing, self._pid)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the sandboxes. They also end when this process does."""
        self._finalizer()

    def grade(self, answers: Iterable[Mapping[str, Any]], *, share: bool = False) -> list[Verdict]:
        """A verdict for each answer, in order. An answer is like a line of an answers file.

        With `share`, an answer that fails is run again on every case, to fill `share_passed`. That
        never changes its verdict. If it reaches a limit or exits, the remaining cases fail.
        """
        read = []
        for position, line in enumerate(answers):
            problem = self._problem(given_answers.task_id_in(line, position))
            read.append(given_answers.from_line(problem, line, position))
        return self._verdicts(read, share)

    def prompts(self, *, chat: bool = True) -> list[dict[str, Any]]:
        """A `task_id` and a `prompt` for each problem that can be graded, which runs all their
        controls. Without `chat`, a prompt is source to continue, where it can be put so."""
        allowed = [e for e in self._problems.values() if self._allows_held_out or not e.is_held_out]
        if not allowed:
            raise InputError(f"every problem in {self._path} is held out, so none is for training.")
        controls = self._controls_of(allowed)
        most = Benchmark.model_fields["max_withheld"].default
        require_enough(str(self._path), controls, most, "leave them out")
        scored = (each for each in allowed if controls[each.id].is_scored)
        return [{"task_id": each.id, "prompt": self._prompt(each, chat)} for each in scored]

    def reward_function(self, *, share: bool = False) -> Callable[..., list[float | None]]:
        """For TRL's trainers, on a dataset with a `task_id` column.

        It gives 1 for a pass and 0 for a failure, or with `share` the share of cases passed. It
        gives None for an answer that could not be judged, and for a row with no `task_id`.
        """

        def reward(
            completions: Sequence[Any],
            prompts: Sequence[Any] | None = None,
            task_id: Sequence[Any] | None = None,
            **_: Any,
        ) -> list[float | None]:
            if task_id is None or isinstance(task_id, str) or len(task_id) != len(completions):
                fix = "Give the dataset that column, as `Grader.prompts` does."
                raise InputError(f"a reward needs a `task_id` for each completion. {fix}")
            answers = {}
            for n, name in enumerate(task_id):
                if name is not None:
                    kind = self._for_answers.tasks.kind_of(problem := self._problem(str(name)))
                    prompt = prompts[n] if prompts else None
                    answers[n] = given_answers.from_trainer(
                        kind, problem, prompt, completions[n], n
                    )
            found = dict(zip(answers, self._verdicts([*answers.values()], share), strict=True))
            return [_reward(found.get(n)) for n in range(len(completions))]

        reward.__name__ = "share_passed" if share else "passed"  # which TRL logs it under
        return reward

    def _prompt(self, problem: Problem, chat: bool) -> str | list[dict[str, str]]:
        kind = self._for_answers.tasks.kind_of(problem)
        if chat:
            return [{"role": "user", "content": kind.whole_prompt(problem)}]
        lead = kind.to_continue(problem)
        return lead.text if lead else kind.whole_prompt(problem)

    def _problem(self, name: str) -> Problem:
        problem = self._problems.get(name) or self._problems.get(f"Mbpp/{name}")
        if not problem:
            fault = f"{self._path} has no problem {name!r}."
            raise InputError(f"{fault} {suggestion(name, self._problems)}")
        if problem.is_held_out and not self._allows_held_out:
            raise InputError(
                f"{name} is held out, and a model that learns from its verdicts can no longer be "
                "measured on it. Leave it out, or open the Grader with allow_held_out=True."
            )
        return problem

    def _controls_of(self, problems: Sequence[Problem]) -> dict[str, Control]:
        self._require_open()
        if any(each.id not in self._controls for each in problems):
            with self._controlling:
                new = {each.id: each for each in problems if each.id not in self._controls}
                self._controls |= run_controls(self._for_controls, [*new.values()])
        return {each.id: self._controls[each.id] for each in problems}

    def _verdicts(self, answers: list[Answer], share: bool) -> list[Verdict]:
        grader, controls = self._for_answers, self._controls_of([e.problem for e in answers])
        graded = extract_and_grade(grader, answers, controls, no_progress)
        shares = shares_passed(grader, answers, graded, controls) if share else [None] * len(graded)
        return [
            Verdict(
                task_id=answer.problem.id,
                passed=found.passed,
                outcome=found.outcome,
                detail=found.detail,
                share_passed=share_passed,
                code=code,
                log=found.log,
                flags=dict(found.flags),
                assurance=controls[answer.problem.id].assurance,
            )
            for answer, (code, found), share_passed in zip(answers, graded, shares, strict=True)
        ]

    def _require_open(self) -> None:
        if not self._finalizer.alive:
            raise BenchError("this Grader is closed. Grade inside its `with` block.")
        if os.getpid() != self._pid:
            raise BenchError("this Grader belongs to another process. Open one in each.")


def _close(closing: ExitStack, owner: int) -> None:
    if os.getpid() == owner:  # a fork, such as a data loader's, must leave the sandboxes alone
        closing.close()


def _reward(verdict: Verdict | None) -> float | None:
    if verdict is None or verdict.passed is None:
        return None
    return verdict.share_passed or float(verdict.passed)


def _changed(settings: Sandbox, **chosen: object) -> Sandbox:
    given = {key: value for key, value in chosen.items() if value is not None}
    try:
        return Sandbox.model_validate(settings.model_dump() | given)
    except ValidationError as error:
        fault = error.errors()[0]
        name = _ARGUMENT_FOR.get(key := str(fault["loc"][0]), key)
        raise InputError(f"`{name}` is {fault['input']!r}. {fault['msg']}.") from None
