"""A graded answers file, for a terminal."""

from collections.abc import Iterator

from bench_pipeline.environments.missing import missing_in_words
from bench_pipeline.errors import counted
from bench_pipeline.importers.grade_summary import GradeSummary


def summary_lines(summary: GradeSummary) -> Iterator[str]:
    answers, problems = counted(summary.n_samples, "answer"), counted(summary.n_problems, "problem")
    yield f"{summary.n_passed:,} of {answers} pass, on {problems}"
    for k, rate in summary.pass_at_k.items():
        if ends := summary.pass_at_k_intervals[k]:
            yield f"pass@{k:<4}{rate:8.2%}   95% interval {ends[0]:.1%} to {ends[1]:.1%}"
    if unknown := [f"pass@{k}" for k, rate in summary.pass_at_k.items() if rate is None]:
        yield f"Too few samples for {', '.join(unknown)}"
    yield "Outcomes: " + ", ".join(f"{n:,} {name}" for name, n in summary.outcomes.items())
    if summary.n_not_answered:
        yield f"Not graded: {counted(summary.n_not_answered, 'line')} with an error and no answer"
    if summary.missing_modules:
        yield f"{missing_in_words(summary.missing_modules)}; see --package"
    if "compile_error" in summary.outcomes:
        yield "Of the compile errors:"
    for row in summary.failure_classes:
        share = "warning" if row.share is None else f"{row.share:.0%}"
        example = f", e.g. {row.example!r:.90}" if row.example else ""
        name = f"{row.failure_class} ({row.category})"
        yield f"{share:>9}  {name}, {counted(row.n_problems, 'problem')}{example}"
    if summary.n_flagged:
        yield f"Integrity flags on {counted(summary.n_flagged, 'answer')}; see --out"
    if summary.is_partial:
        low, high = summary.possible_range
        covered = f"Partial: {summary.coverage:.1%} of the suite is covered"
        yield f"{covered}; on all of it, pass@1 would be {low:.1%} to {high:.1%}"
    if not summary.is_controlled:
        yield "Uncontrolled: some problems have no reference solution to check their tests with"
    if summary.assurance == "same_program":
        on = counted(summary.n_same_program, "problem")
        yield f"Weaker assurance: on {on} the tests ran in the answer's own process"
    if summary.problem_set_hash:
        yield f"problem_set_hash {summary.problem_set_hash}"
    yield f"Graded with {summary.platform}{'' if summary.platform.is_isolated else ' (unisolated)'}"
