"""One answers file, graded without a project."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_pipeline.config.benchmark import Benchmark
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import load_suite, unread_files, upstream_hash
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.generation.recorded import Recording, read_recording
from bench_pipeline.languages.registry import Languages
from bench_pipeline.progress import Listener
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import Control, require_enough, run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline.verification.taxonomy import FailureClass, catch_all_warning, failure_classes
from bench_pipeline.verification.verdicts import Verdict

_CARRIED_OVER = ("cost_usd", "input_tokens", "output_tokens", "latency_s", "confidence")


@dataclass(frozen=True)
class GradedFile:
    problems: dict[str, Problem]
    recording: Recording
    controls: dict[str, Control]
    verdicts: list[Verdict]
    platform: Platform
    failure_classes: list[FailureClass]
    problem_set_hash: str | None

    def lines(self) -> Iterator[dict[str, Any]]:
        """What `grade --out` writes."""
        platform = self.platform.columns()
        for answer, verdict in zip(self.recording.answers, self.verdicts, strict=True):
            key = {"task_id": answer.problem_id, "sample": answer.sample}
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
) -> GradedFile:
    problems = {problem.id: problem for problem in load_suite(suite, languages)}
    extension = languages.extension_of(next(iter(problems.values())).language)
    recording = read_recording(answers_path, problems, extension=extension)
    for warning in [*unread_files(suite), *recording.warnings()]:
        listener.warn(warning)
    answers = [
        Answer(problems[each.problem_id], each.form, each.text, each.finish_reason)
        for each in recording.answers
    ]
    answered = {answer.problem.id: answer.problem for answer in answers}
    first = answers[0].problem
    language = languages[first.language]
    with open_grader(language if pins is None else language.having(pins), settings) as grader:
        controls = run_controls(grader, [*answered.values()], listener.progress("controls"))
        most = Benchmark.model_fields["max_withheld"].default
        require_enough(str(suite.path), controls, most, "leave their answers out of the file")
        for name, control in controls.items():
            if not control.is_scored:
                listener.warn(f"{name} is withheld: {control.reason}")
        verdicts = grade_answers(grader, answers, controls, listener.progress("distinct answers"))
    classes = failure_classes(zip((answer.problem for answer in answers), verdicts, strict=True))
    if unexplained := catch_all_warning(classes, first.language):
        listener.warn(unexplained)
    set_hash = upstream_hash(suite, answered.values())
    return GradedFile(
        problems,
        recording,
        controls,
        verdicts,
        grader.platform,
        classes,
        set_hash,
    )
