"""One answers file, graded without a project."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import (
    each_problem,
    load_whole,
    size_of,
    unread_files,
    upstream_hash,
)
from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.generation.recorded import Recording, read_recording
from bench_pipeline.languages.registry import Languages
from bench_pipeline.progress import Listener
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tasks.kind import Control
from bench_pipeline.tasks.registry import sources_of
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import notes_on, require_enough, run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline.verification.taxonomy import FailureClass, catch_all_warning, failure_classes

NOT_ANSWERED = "not_answered"
_MOST_BYTES_HELD = 50_000_000
_CARRIED_OVER = ("cost_usd", "input_tokens", "output_tokens", "latency_s", "confidence")


@dataclass(frozen=True)
class GradedFile:
    problems: dict[str, Problem]
    recording: Recording
    controls: dict[str, Control]
    verdicts: list[Verdict]
    platform: Platform
    problem_set_hash: str | None

    @property
    def failure_classes(self) -> list[FailureClass]:
        problems = (self.problems[each.problem_id] for each in self.recording.lines)
        return failure_classes(zip(problems, self.verdicts, strict=True))

    def by_model(self) -> dict[str, "GradedFile"]:
        """Empty unless the file names several."""
        graded = [*zip(self.recording.lines, self.verdicts, strict=True)]
        return {
            model: replace(
                self,
                recording=self.recording.of_model(model),
                verdicts=[found for line, found in graded if (line.model or "unnamed") == model],
            )
            for model in self.recording.models
        }

    def lines(self) -> Iterator[dict[str, Any]]:
        """What `grade --out` writes."""
        platform, has_models = self.platform.columns(), self.recording.models
        for answer, verdict in zip(self.recording.lines, self.verdicts, strict=True):
            key = {"task_id": answer.problem_id, "sample": answer.sample}
            key |= {"model": answer.model or "unnamed"} if has_models else {}
            diagnostics = {"diagnostics": [each._asdict() for each in verdict.diagnostics]}
            usage = {name: getattr(answer, name) for name in _CARRIED_OVER}
            usage["group"] = self.problems[answer.problem_id].group
            known = {name: value for name, value in usage.items() if value is not None}
            known["assurance"] = self.controls[answer.problem_id].assurance
            yield key | verdict.columns() | diagnostics | known | platform


def grade_file(
    suite: Suite,
    answers_path: Path,
    languages: Languages,
    settings: Sandbox,
    listener: Listener,
    pins: Sequence[str] | None = None,
    cache: Path | None = None,
) -> GradedFile:
    is_large = size_of(suite) > _MOST_BYTES_HELD
    problems = {
        each.id: each for each in load_whole(suite, languages, _hollow if is_large else _whole)
    }
    language = languages[next(iter(problems.values())).language]
    recording = read_recording(answers_path, problems, extension=language.extension)
    for warning in [*unread_files(suite), *recording.warnings()]:
        listener.warn(warning)
    positions = defaultdict(list)
    for position, line in enumerate(recording.lines):
        positions[line.problem_id].append(position)
    parts = _in_parts(suite, languages, settings.workers) if is_large else [[*problems.values()]]
    controls: dict[str, Control] = {}
    verdicts: dict[int, Verdict] = {}
    language = language if pins is None else language.having(pins)
    with open_grader(language, settings, cache=cache, sources=sources_of(suite)) as grader:
        for part in parts:
            answered = {each.id: each for each in part if each.id in positions}
            controls |= run_controls(grader, [*answered.values()], listener.progress("controls"))
            if not is_large:  # before the answers take their time
                _require_enough(suite, controls)
            lines = {n: recording.lines[n] for name in answered for n in positions[name]}
            answers = {
                n: Answer(answered[line.problem_id], line.form, line.text, line.finish_reason)
                for n, line in lines.items()
                if not line.error
            }
            progress = listener.progress("distinct answers")
            found = grade_answers(grader, [*answers.values()], controls, progress)
            verdicts.update(zip(answers, found, strict=True))
            grader.forget_tests()
    _require_enough(suite, controls)
    for name, control in controls.items():
        if not control.is_scored:
            listener.warn(f"{name} is withheld: {control.reason}")
    for note in notes_on(controls):
        listener.warn(note)
    in_order = [
        verdicts.get(n) or Verdict("infra_error", f"not answered: {line.error}", NOT_ANSWERED)
        for n, line in enumerate(recording.lines)
    ]
    set_hash = upstream_hash(suite, map(problems.__getitem__, controls))
    graded = GradedFile(problems, recording, controls, in_order, grader.platform, set_hash)
    if unexplained := catch_all_warning(graded.failure_classes, language.id):
        listener.warn(unexplained)
    return graded


def _require_enough(suite: Suite, controls: dict[str, Control]) -> None:
    most = Benchmark.model_fields["max_withheld"].default
    require_enough(str(suite.path), controls, most, "leave their answers out of the file")


def _whole(problem: Problem) -> Problem:
    return problem


def _hollow(problem: Problem) -> Problem:
    return problem.changed(tests=CaseTests(cases=[]), examples=[])


def _in_parts(suite: Suite, languages: Languages, size: int) -> Iterator[list[Problem]]:
    """Read again, a problem for each worker at a time."""
    problems = each_problem(suite, languages)
    return iter(lambda: [*islice(problems, size)], [])
