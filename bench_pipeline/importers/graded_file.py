"""One answers file, graded and summed up without a project."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from bench_pipeline.config.benchmark import Benchmark, Method
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats.loading import load_suite, unread_files, upstream_hash
from bench_pipeline.errors import counted
from bench_pipeline.generation.recorded import Recording, read_recording
from bench_pipeline.languages.registry import Languages
from bench_pipeline.progress import Listener
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.rates import completeness, pass_rate
from bench_pipeline.scoring.results import EntryResults
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import Control, require_enough, run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline.verification.taxonomy import catch_all_warning, failure_classes
from bench_pipeline.verification.verdicts import OUTCOMES, Verdict

_CARRIED_OVER = ("cost_usd", "input_tokens", "output_tokens", "latency_s", "confidence")


@dataclass(frozen=True)
class GradedFile:
    recording: Recording
    controls: dict[str, Control]
    verdicts: list[Verdict]
    platform: Platform
    assurance: str
    failure_classes: list[dict[str, Any]]
    problem_set_hash: str | None

    def rows(self) -> Iterator[dict[str, Any]]:
        platform = {"assurance": self.assurance} | self.platform.columns()
        for answer, verdict in zip(self.recording.answers, self.verdicts, strict=True):
            key = {"task_id": answer.problem_id, "sample": answer.sample}
            diagnostics = {"diagnostics": [each._asdict() for each in verdict.diagnostics]}
            usage = {name: getattr(answer, name) for name in _CARRIED_OVER}
            known = {name: value for name, value in usage.items() if value is not None}
            yield key | verdict.columns() | diagnostics | known | platform

    def summary(self, ks: Sequence[int]) -> dict[str, Any]:
        withheld = {name: each.reason for name, each in self.controls.items() if not each.is_scored}
        ids = [name for name in [*self.controls, *self.recording.missing] if name not in withheld]
        graded = [
            (answer.problem_id, verdict)
            for answer, verdict in zip(self.recording.answers, self.verdicts, strict=True)
            if answer.problem_id not in withheld
        ]
        outcomes = Counter(verdict.outcome for _, verdict in graded)
        answers = pd.DataFrame([(n, v.passed) for n, v in graded], columns=["problem_id", "passed"])
        results = EntryResults.of_answers("", None, ids, answers)
        rates = {str(k): pass_rate(results, Method(), k) for k in {1, *ks}}
        first, covered = rates["1"], completeness(results)
        return {
            "n_problems": int((results.graded > 0).sum()),
            "n_samples": int(results.graded.sum()),
            "n_passed": outcomes["pass"],
            "n_infra_errors": outcomes["infra_error"],
            "n_flagged": sum(bool(verdict.flags) for verdict in self.verdicts),
            "pass_at_1": first.value,
            "ci_low": first.ci_low,
            "ci_high": first.ci_high,
            "pass_at_k": {str(k): rates[str(k)].value for k in ks},
            "pass_at_k_intervals": {
                str(k): None if rates[str(k)].value is None else rates[str(k)][1:] for k in ks
            },
            "coverage": covered.coverage,
            "is_partial": covered.coverage < 1,
            "possible_range": covered[1:],
            "outcomes": {name: outcomes[name] for name in OUTCOMES if outcomes[name]},
            "missing": self.recording.missing,
            "unknown": self.recording.unknown,
            "withheld": withheld,
            "is_controlled": all(each.status != "uncontrolled" for each in self.controls.values()),
            "assurance": self.assurance,
            "failure_classes": self.failure_classes,
            "problem_set_hash": self.problem_set_hash,
            **self.platform.columns(),
        }

    def in_words(self, summary: dict[str, Any]) -> str:
        answers, problems = counted(summary["n_samples"], "answer"), summary["n_problems"]
        lines = [f"{summary['n_passed']:,} of {answers} pass, on {counted(problems, 'problem')}"]
        for k, rate in summary["pass_at_k"].items():
            if rate is not None:
                low, high = summary["pass_at_k_intervals"][k]
                lines.append(f"pass@{k:<4}{rate:8.2%}   95% interval {low:.1%} to {high:.1%}")
        if unknown := [f"pass@{k}" for k, rate in summary["pass_at_k"].items() if rate is None]:
            lines.append(f"Too few samples for {', '.join(unknown)}")
        lines.append(
            "Outcomes: " + ", ".join(f"{n:,} {name}" for name, n in summary["outcomes"].items())
        )
        if "compile_error" in summary["outcomes"]:
            lines.append("Of the compile errors:")
        for row in self.failure_classes:
            share = "warning" if row["share"] is None else f"{row['share']:.0%}"
            example = f", e.g. {row['example']!r:.90}" if row["example"] else ""
            name = f"{row['failure_class']} ({row['category']})"
            lines.append(f"{share:>9}  {name}, {counted(row['n_problems'], 'problem')}{example}")
        if summary["n_flagged"]:
            lines.append(f"Integrity flags on {counted(summary['n_flagged'], 'answer')}; see --out")
        if summary["is_partial"]:
            low, high = summary["possible_range"]
            covered = f"Partial: {summary['coverage']:.1%} of the suite is covered"
            lines.append(f"{covered}; on all of it, pass@1 would be {low:.1%} to {high:.1%}")
        if not summary["is_controlled"]:
            lines.append("Uncontrolled: the suite has no references")
        if self.assurance == "same_program":
            lines.append(
                "Weaker assurance: the tests ran in the answer's program, checked by a canary"
            )
        if self.problem_set_hash:
            lines.append(f"problem_set_hash {self.problem_set_hash}")
        unisolated = "" if self.platform.is_isolated else " (unisolated)"
        return "\n".join([*lines, f"Graded with {self.platform}{unisolated}"])


def grade_file(
    suite: Suite,
    answers_path: Path,
    languages: Languages,
    settings: Sandbox,
    listener: Listener,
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
    first, has_references = answers[0].problem, any(each.reference for each in problems.values())
    with open_grader(languages[first.language], settings) as grader:
        controls = run_controls(
            grader, [*answered.values()], listener.progress("controls"), has_references
        )
        require_enough(str(suite.path), controls, Benchmark.model_fields["max_withheld"].default)
        for name, control in controls.items():
            if not control.is_scored:
                listener.warn(f"{name} is withheld: {control.reason}")
        verdicts = grade_answers(grader, answers, controls, listener.progress("distinct answers"))
    classes = failure_classes(zip((answer.problem for answer in answers), verdicts, strict=True))
    if unexplained := catch_all_warning(classes, first.language):
        listener.warn(unexplained)
    set_hash = upstream_hash(suite, answered.values())
    return GradedFile(
        recording,
        controls,
        verdicts,
        grader.platform,
        first.assurance,
        [c._asdict() for c in classes],
        set_hash,
    )
