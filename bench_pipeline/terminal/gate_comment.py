"""The gate's result as Markdown. It names no problem, so it is safe on a public pull request."""

from collections.abc import Iterator, Mapping

from bench_pipeline.board.figures import percent, points
from bench_pipeline.errors import counted
from bench_pipeline.files.writing import markdown_text
from bench_pipeline.scoring.gate import Gate
from bench_pipeline.stats.noninferiority import draws_needed

_WITHIN = {"within_margin": "Yes", "below_margin": "No", "unresolved": "Not shown"}
_BETTER = {"better": "Yes", "worse": "No, it is worse", "unresolved": "Unresolved"}


def gate_comment(gates: Mapping[str, Gate], scope: str | None) -> str:
    """`gates` is by suite, and `scope` says which night and window they are of."""
    first = next(iter(gates.values()))
    a, b = markdown_text(first.entry_a), markdown_text(first.entry_b)
    claim = f"no more than {_margin(first)} below {b}"
    heading = (
        f"### Gate passed: {a} is {claim}"
        if all(each.passed for each in gates.values())
        else f"### Gate failed: {a} is not shown to be {claim}"
    )
    parts = [heading]
    for suite, each in gates.items():
        parts += [_scores(suite, each, a, b), "\n".join(f"- {line}" for line in _lines(each, a, b))]
    alone = "This is one comparison, chosen in advance, so it is not corrected for other entries."
    return "\n\n".join([*parts, f"{markdown_text(scope)} {alone}" if scope else alone])


def _margin(gate: Gate) -> str:
    size = f"{100 * gate.margin:g}"
    return f"{size} {'point' if size == '1' else 'points'}"


def _scores(suite: str, gate: Gate, a: str, b: str) -> str:
    problems = counted(gate.n_problems, "problem")
    if gate.n_groups != gate.n_problems:
        problems += f" in {counted(gate.n_groups, 'group')}"
    at_least, at_most = "at least " * bool(gate.n_missing_a), "at most " * bool(gate.n_missing_b)
    return (
        f"{f'**{markdown_text(suite)}**, ' if suite else ''}{problems}: {a} scores "
        f"{at_least}{percent(gate.score_a)} and {b} {at_most}{percent(gate.score_b)}, a difference "
        f"of {points(gate.delta)} points. It is higher on {gate.n_higher:,} and lower on "
        f"{gate.n_lower:,}."
    )


def _lines(gate: Gate, a: str, b: str) -> Iterator[str]:
    side, bound = (
        ("most", gate.upper_bound)
        if gate.verdict == "below_margin"
        else ("least", gate.lower_bound)
    )
    yield (
        f"**On problems like these, is it within the margin?** {_WITHIN[gate.verdict]}. With 95% "
        f"confidence, the difference is at {side} {points(bound)} points. This decides the gate."
    )
    if gate.these_problems_verdict:
        yield (
            f"**On exactly these problems, is it better?** {_BETTER[gate.these_problems_verdict]}. "
            f"The 95% interval is {points(gate.these_problems_low)} to "
            f"{points(gate.these_problems_high)} points. It covers sampling noise only, and says "
            "nothing about other problems."
        )
    for name, n, result in ((a, gate.n_missing_a, "failed"), (b, gate.n_missing_b, "passed")):
        if n:
            yield f"{name} lacks {counted(n, 'graded answer')}, which the gate counts as {result}."
    if gate.has_unequal_samples:
        yield (
            "Some problems have more samples than others. The gate cannot see an answer that was "
            "left out of a file."
        )
    if gate.n_regression:
        yield (
            f"These figures leave out {counted(gate.n_regression, 'regression problem')}. The gate "
            "must also hold with them, and the difference is then at least "
            f"{points(gate.lower_bound_with_regression)} points."
        )
    if gate.n_unshared:
        problems = counted(gate.n_unshared, "problem")
        yield f"Left out because they changed, or only one night scored them: {problems}."
    needed = draws_needed(gate.margin)
    if gate.verdict == "unresolved" and needed and gate.n_groups < needed:
        unit = "problem" if gate.n_groups == gate.n_problems else "group"
        yield (
            f"Even two entries that never differ need {counted(needed, unit)} to pass at this "
            "margin. Add problems, or widen it."
        )
