"""Limitations, from the power, the funnel and whatever else the board warns of."""

from collections.abc import Iterator

import pandas as pd

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import having
from bench_pipeline.bundles.contents import DRAFT
from bench_pipeline.errors import abbreviated
from bench_pipeline.manuscript.document import Column, Document, sentence
from bench_pipeline.manuscript.source import Source
from bench_pipeline.tables.scoring import WindowRow

_CAUSES = {
    "missing": "Missing",
    "ungraded": "Ungraded",
    "infra_error": "Sandbox fault",
    "no_answer": "No code",
    "compile_error": "Compile",
    "wrong_answer": "Wrong",
    "runtime_error": "Crash",
    "timeout": "Timeout",
    "resource_limit": "Limit",
    "tampered": "Tampered",
}
_MOST_CAUSES = 6


def write_limitations(document: Document, source: Source) -> None:
    document.heading(1, "Limitations")
    document.say(
        "A pass means that an answer passed the tests, which may accept wrong programs. The "
        "intervals cover the choice of problems and samples, and not that of prompts or harness."
    )
    for suite in source.suites:
        if len(source.suites) > 1:
            document.heading(2, f"The suite {suite}")
        document.items(_caveats(source, suite))
        _power(document, suite, having(source.board.windows, suite=suite))
        _funnel(document, source, suite)


def _caveats(source: Source, suite: str) -> Iterator[str]:
    board, whole = source.board, source.whole(suite)
    yield remarks.power(whole) or "Fewer than two entries are ranked, so no gap can be detected."
    general = [each for each in remarks.caveats(board, whole) if each != DRAFT]
    yield from general
    for window in having(board.windows, suite=suite):
        if own := [each for each in remarks.window_caveats(board, window) if each not in general]:
            yield f"The window {window.window_id}: {' '.join(own)}"
    if not having(source.problems, suite=suite, split="held_out"):
        yield "No problem is held out, so any entry may have been trained or tuned on them."
    for reason, names in remarks.untestable(having(board.contamination, suite=suite)).items():
        subject = names[0] if len(names) == 1 else f"each of {', '.join(names)}"
        yield f"Contamination could not be tested for {subject}: {sentence(reason)}"
    if flagged := [f"{r.n_flagged:,} of {r.entry}" for r in source.rows(suite) if r.n_flagged]:
        yield f"Answers with an integrity flag: {'; '.join(flagged)}."
    if errata := sorted({row.problem_id for row in having(board.errata, suite=suite)}):
        yield f"There are errata for {abbreviated(errata)}."


def _power(document: Document, suite: str, windows: list[WindowRow]) -> None:
    if len(windows) < 2:
        return
    gaps = (each.detectable_gap for each in windows)
    document.table(
        f"The gap in pass@1 that each window of {suite} detects four times in five.",
        Column("Window", [each.window_id for each in windows], "text"),
        Column("Problems", [figures.whole(each.n_problems) for each in windows]),
        Column("Ranked entries", [figures.whole(each.n_ranked) for each in windows]),
        Column("Detectable gap", [f"{g * 100:.1f} points" if g else figures.UNKNOWN for g in gaps]),
    )


def _funnel(document: Document, source: Source, suite: str) -> None:
    if not (rows := having(source.board.funnel, suite=suite, unit="answer")):
        return
    steps = pd.DataFrame(rows).sort_values("step")
    left = steps.groupby("entry")["n_left"]
    planned, passed = left.first(), left.last()
    entries = [row.entry for row in source.rows(suite) if row.entry in planned]
    lost = steps.pivot_table("n_lost", "entry", "cause", "sum")
    causes = [*(each for each in _CAUSES if each in lost), *sorted({*lost.columns} - {*_CAUSES})]

    def counts(title: str, by_entry: "pd.Series[int]") -> Column:
        # The funnel has a step only for a cause that lost something.
        return Column(title, [figures.whole(int(n)) for n in by_entry.reindex(entries).fillna(0)])

    for start in range(0, max(len(causes), 1), _MOST_CAUSES):
        document.table(
            f"From planned answers to passes on {suite}, with the losses by cause"
            f"{', continued' if start else ''}.",
            Column("Entry", entries, "text"),
            counts("Planned", planned),
            *(counts(_CAUSES.get(c, c), lost[c]) for c in causes[start : start + _MOST_CAUSES]),
            counts("Passed", passed),
        )
