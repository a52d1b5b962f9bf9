"""Results: the board's own figures, with no word on whether they matter."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import ScoredRow, having, within
from bench_pipeline.errors import counted
from bench_pipeline.manuscript import plots
from bench_pipeline.manuscript.document import Column, Document
from bench_pipeline.manuscript.source import Source
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.scoring import (
    ComparisonRow,
    ContaminationRow,
    LanguageComparisonRow,
    LeaderboardRow,
    WindowRow,
)

_MOST_PAIRS, _MOST_KS = 10, 2


def _entries(rows: Sequence[LeaderboardRow | LanguageComparisonRow]) -> Column:
    return Column("Entry", [row.entry for row in rows], "text")


def _problems(rows: Sequence[LeaderboardRow | LanguageComparisonRow]) -> Column:
    return Column("Problems", [figures.whole(row.n_problems) for row in rows])


def _rates(rows: Sequence[LeaderboardRow]) -> Column:
    return Column("pass@1", [figures.percent(row.pass_at_1) for row in rows])


def _test(rows: Sequence[ComparisonRow | LanguageComparisonRow | ContaminationRow]) -> list[Column]:
    return [
        Column("95% interval", [*map(figures.points_interval, rows)]),
        Column("Adjusted p", [figures.p_value(row.p_adjusted) for row in rows]),
    ]


def _difference(rows: Sequence[ComparisonRow | LanguageComparisonRow]) -> list[Column]:
    return [Column("Difference", [figures.points(row.delta) for row in rows]), *_test(rows)]


def write_results(document: Document, source: Source) -> None:
    document.heading(1, "Results")
    for suite in source.suites:
        document.heading(2, f"The suite {suite}")
        whole = source.whole(suite)
        _window(document, source, whole)
        _more_samples(document, suite, source.rows(suite))
        _usage(document, suite, source.rows(suite))
        for window in having(source.board.windows, suite=suite):
            if window is not whole:
                document.heading(3, f"The window {window.window_id}")
                _window(document, source, window)
        _contamination(document, suite, having(source.board.contamination, suite=suite))
    _languages(document, source.board.language_comparisons)


def _window(document: Document, source: Source, window: WindowRow) -> None:
    rows, name = within(source.board.rows, window), window.suite
    if window.window_id != ALL:
        name += f" (window {window.window_id})"
    if not window.n_problems:
        document.say(f"{window.description}: there is none.")
        return
    document.say(
        f"{window.description}: {counted(window.n_problems, 'problem')} "
        f"(Table {document.next_table}).",
        remarks.headline(rows),
    )
    columns = [
        Column("Rank", [*map(figures.ranks, rows)], "text"),
        _entries(rows),
        _rates(rows),
        Column("95% interval", [*map(figures.interval, rows)]),
        Column("Passed", [*map(figures.passed, rows)]),
    ]
    if any(row.n_problems != window.n_problems for row in rows):
        columns.append(_problems(rows))
    caption = f"Ranks on {name}. Entries whose ranks overlap may be in either order."
    if remarks.differs_after_cutoff(rows):
        columns.append(Column("After cutoff", [*map(_after_cutoff, rows)]))
        caption += " The last column is pass@1 on problems newer than the entry's own cutoff, with"
        caption += " their number and its interval."
    document.table(caption, *columns)
    scored = [row for row in rows if row.ci_low is not None]
    if window.window_id == ALL and scored:
        notes = [f"pass@1 on {window.suite}, with 95% intervals."]
        notes += ["A hollow mark is unranked."] * any(not row.rank_low for row in scored)
        notes += ["Only the top of the table is drawn."] * (len(scored) > plots.MOST_ENTRIES)
        document.figure(" ".join(notes), plots.drawn(plots.rates, scored[: plots.MOST_ENTRIES]))
    _pairs(document, source, window, name)


def _after_cutoff(row: LeaderboardRow) -> str:
    own = figures.post_cutoff(row)
    if own.pass_at_1 is None:
        return figures.UNKNOWN
    return f"{figures.percent(own.pass_at_1)} of {own.n_problems:,} ({figures.interval(own)})"


def _pairs(document: Document, source: Source, window: WindowRow, name: str) -> None:
    pairs = within(source.board.comparisons, window)
    planned = (
        {frozenset(pair) for pair in source.registration.comparisons}
        if source.registration
        else set()
    )
    order = [row.entry for row in within(source.board.rows, window) if row.rank_low]
    wanted, which = planned, "The registered pairs"
    if window.window_id == ALL and len(pairs) <= _MOST_PAIRS:
        wanted, which = {_pair(row) for row in pairs}, "Every pair"
    elif window.window_id == ALL:
        wanted, which = planned | {*map(frozenset, pairwise(order))}, "Neighbours in the ranking"
        which += ", and the registered pairs," * bool(planned)
    shown = [row for row in pairs if _pair(row) in wanted]
    shown.sort(key=lambda row: (order.index(row.entry_a), order.index(row.entry_b)))
    columns = [
        Column("Entry", [row.entry_a for row in shown], "text"),
        Column("Against", [row.entry_b for row in shown], "text"),
        *_difference(shown),
    ]
    if any(_pair(row) in planned for row in shown):
        columns.append(
            Column("Registered", ["yes" if _pair(r) in planned else "no" for r in shown])
        )
    document.table(
        f"{which} on {name}, in points of pass@1. The p-value is corrected for every pair of the "
        "window, and the interval is not.",
        *columns,
    )


def _pair(row: ComparisonRow) -> frozenset[str]:
    return frozenset((row.entry_a, row.entry_b))


def _more_samples(document: Document, suite: str, rows: list[ScoredRow]) -> None:
    def cell(row: ScoredRow, k: str) -> str:
        if (rate := figures.pass_at(row, k)).pass_at_1 is None:
            return figures.UNKNOWN
        return f"{figures.percent(rate.pass_at_1)} ({figures.interval(rate)})"

    ks = remarks.known_ks(rows)
    for start in range(0, len(ks), _MOST_KS):
        own = ks[start : start + _MOST_KS]
        shown = [row for row in rows if any(row.pass_at_k.get(k) is not None for k in own)]
        document.table(
            f"pass@k on {suite}, with 95% intervals, for the entries that have k samples.",
            _entries(shown),
            _rates(shown),
            *(Column(f"pass@{k}", [cell(row, k) for row in shown]) for k in own),
        )


def _measures(row: ScoredRow) -> dict[str, str]:
    return {
        "Tokens in": figures.tokens(row.mean_input_tokens),
        "Tokens out": figures.tokens(row.mean_output_tokens),
        "Latency": figures.seconds(row.mean_latency_s),
        "Cost": figures.price(row.mean_cost_usd),
        "Cost of a pass": figures.price(row.cost_per_solved_usd),
        "Its interval": figures.cost_per_solve_interval(row),
    }


def _usage(document: Document, suite: str, rows: list[ScoredRow]) -> None:
    cells = pd.DataFrame([*map(_measures, rows)], [row.entry for row in rows])
    is_known = cells != figures.UNKNOWN
    cells = cells.loc[is_known.any(axis="columns"), is_known.any()]
    document.table(
        f"What one answer took on {suite}, on average, for the entries where that is known.",
        Column("Entry", [*cells.index], "text"),
        *(Column(title, [*cells[title]]) for title in cells.columns),
    )
    if sum(row.is_on_frontier is not None for row in rows) > 1:
        document.figure(
            f"pass@1 against cost on {suite}, with 95% intervals. The dashed line joins the "
            "entries that no other matches at a lower cost.",
            plots.drawn(plots.costs, rows),
        )


def _contamination(document: Document, suite: str, checks: Sequence[ContaminationRow]) -> None:
    tested = [
        row
        for row in checks
        if row.status == "flagged" or (row.slice == "all" and row.status != "untestable")
    ]
    if not tested:
        return
    document.heading(3, "Contamination")
    document.say(
        "Each entry's fall from the problems added before its training cutoff to those added "
        "after is compared with the other entries' fall on the same problems "
        f"(Table {document.next_table})."
    )

    def side(rate: float | None, n_problems: int | None) -> str:
        return f"{figures.percent(rate)} of {n_problems:,}"

    def label(row: ContaminationRow) -> str:
        notes = [row.slice] * (row.slice != "all") + ["flagged"] * (row.status == "flagged")
        return f"{row.entry} ({', '.join(notes)})" if notes else row.entry

    document.table(
        f"pass@1 on {suite} either side of the cutoff, and the excess fall in points.",
        Column("Entry", [*map(label, tested)], "text"),
        Column("Before", [side(row.pass_at_1_before, row.n_before) for row in tested]),
        Column("After", [side(row.pass_at_1_after, row.n_after) for row in tested]),
        Column("Excess", [figures.points(row.excess_drop) for row in tested]),
        *_test(tested),
    )


def _languages(document: Document, rows: Sequence[LanguageComparisonRow]) -> None:
    if not rows:
        return
    document.heading(2, "Across languages")
    document.say(
        f"Table {document.next_table} compares each entry with itself, on the problems that two "
        "suites share."
    )
    document.table(
        "pass@1 on the first suite less that on the second, in points.",
        _entries(rows),
        Column("Suites", [f"{row.suite_a}, {row.suite_b}" for row in rows], "text"),
        _problems(rows),
        *_difference(rows),
    )
