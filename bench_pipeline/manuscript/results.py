"""Results: the board's own figures, with no word on whether they matter."""

from collections.abc import Callable, Sequence
from itertools import pairwise

from bench_pipeline.board import figures, remarks
from bench_pipeline.board.board import having, within
from bench_pipeline.errors import counted
from bench_pipeline.manuscript import plots
from bench_pipeline.manuscript.document import Column, Document
from bench_pipeline.manuscript.methods import ENTRY
from bench_pipeline.manuscript.source import Source
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.warehouse.store import Row

_MOST_PAIRS, _MOST_KS = 10, 2
_PROBLEMS = Column("Problems", lambda row: figures.whole(row["n_problems"]))
_INTERVAL = Column("95% interval", figures.interval)
_DIFFERENCE = (
    Column("Difference", lambda row: figures.points(row["delta"])),
    Column("95% interval", figures.points_interval),
    Column("Adjusted p", lambda row: figures.p_value(row["p_adjusted"])),
)


def _column(title: str, name: str, written: Callable[..., str] = figures.percent) -> Column:
    return Column(title, lambda row: written(row[name]))


def _text(title: str, name: str) -> Column:
    return Column(title, lambda row: row[name], "text")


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
                document.heading(3, f"The window {window['window_id']}")
                _window(document, source, window)
        _contamination(document, suite, having(source.board.contamination, suite=suite))
    _languages(document, source.board.language_comparisons)


def _window(document: Document, source: Source, window: Row) -> None:
    rows, name = within(source.board.rows, window), window["suite"]
    if window["window_id"] != ALL:
        name += f" (window {window['window_id']})"
    if not window["n_problems"]:
        document.say(f"{window['description']}: there is none.")
        return
    document.say(
        f"{window['description']}: {counted(window['n_problems'], 'problem')} "
        f"(Table {document.next_table}).",
        remarks.headline(rows),
    )
    columns = [Column("Rank", figures.ranks, "text"), ENTRY, _column("pass@1", "pass_at_1")]
    columns += [_INTERVAL, Column("Passed", figures.passed)]
    if any(row["n_problems"] != window["n_problems"] for row in rows):
        columns.append(_PROBLEMS)
    caption = f"Ranks on {name}. Entries whose ranks overlap may be in either order."
    if remarks.differs_after_cutoff(rows):
        columns.append(Column("After cutoff", _after_cutoff))
        caption += " The last column is pass@1 on problems newer than the entry's own cutoff, with"
        caption += " their number and its interval."
    document.table(caption, columns, rows)
    scored = [row for row in rows if row["ci_low"] is not None]
    if window["window_id"] == ALL and scored:
        notes = [f"pass@1 on {window['suite']}, with 95% intervals."]
        notes += ["A hollow mark is unranked."] * any(not row["rank_low"] for row in scored)
        notes += ["Only the top of the table is drawn."] * (len(scored) > plots.MOST_ENTRIES)
        document.figure(" ".join(notes), plots.drawn(plots.rates, scored[: plots.MOST_ENTRIES]))
    _pairs(document, source, window, name)


def _after_cutoff(row: Row) -> str:
    own = figures.post_cutoff(row)
    if own.pass_at_1 is None:
        return figures.UNKNOWN
    return f"{figures.percent(own.pass_at_1)} of {own.n_problems:,} ({figures.interval(own)})"


def _pairs(document: Document, source: Source, window: Row, name: str) -> None:
    pairs = within(source.board.comparisons, window)
    planned = {frozenset(pair) for pair in source.registration.get("comparisons", ())}
    order = [row["entry"] for row in within(source.board.rows, window) if row["rank_low"]]
    wanted, which = planned, "The registered pairs"
    if window["window_id"] == ALL and len(pairs) <= _MOST_PAIRS:
        wanted, which = {_pair(row) for row in pairs}, "Every pair"
    elif window["window_id"] == ALL:
        wanted, which = planned | {*map(frozenset, pairwise(order))}, "Neighbours in the ranking"
        which += ", and the registered pairs," * bool(planned)
    shown = [row for row in pairs if _pair(row) in wanted]
    shown.sort(key=lambda row: (order.index(row["entry_a"]), order.index(row["entry_b"])))
    columns = [_text("Entry", "entry_a"), _text("Against", "entry_b"), *_DIFFERENCE]
    if any(_pair(row) in planned for row in shown):
        columns.append(Column("Registered", lambda row: "yes" if _pair(row) in planned else "no"))
    document.table(
        f"{which} on {name}, in points of pass@1. The p-value is corrected for every pair of the "
        "window, and the interval is not.",
        columns,
        shown,
    )


def _pair(row: Row) -> frozenset[str]:
    return frozenset((row["entry_a"], row["entry_b"]))


def _more_samples(document: Document, suite: str, rows: list[Row]) -> None:
    def column(k: str) -> Column:
        def cell(row: Row) -> str:
            if (rate := row["pass_at_k"].get(k)) is None:
                return figures.UNKNOWN
            ends = {end: row[f"pass_at_k_{end}"][k] for end in ("ci_low", "ci_high")}
            return f"{figures.percent(rate)} ({figures.interval(ends)})"

        return Column(f"pass@{k}", cell)

    ks = remarks.known_ks(rows)
    for start in range(0, len(ks), _MOST_KS):
        own = ks[start : start + _MOST_KS]
        document.table(
            f"pass@k on {suite}, with 95% intervals, for the entries that have k samples.",
            [ENTRY, _column("pass@1", "pass_at_1"), *map(column, own)],
            [row for row in rows if any(row["pass_at_k"].get(k) is not None for k in own)],
        )


def _usage(document: Document, suite: str, rows: list[Row]) -> None:
    measures: dict[str, tuple[str, Callable[..., str]]] = {
        "mean_input_tokens": ("Tokens in", figures.tokens),
        "mean_output_tokens": ("Tokens out", figures.tokens),
        "mean_latency_s": ("Latency", figures.seconds),
        "mean_cost_usd": ("Cost", figures.price),
        "cost_per_solved_usd": ("Cost of a pass", figures.price),
    }
    known = [name for name in measures if any(row[name] is not None for row in rows)]
    document.table(
        f"What one answer took on {suite}, on average, for the entries where that is known.",
        [ENTRY, *(_column(measures[name][0], name, measures[name][1]) for name in known)],
        [row for row in rows if any(row[name] is not None for name in known)],
    )
    if sum(row["is_on_frontier"] is not None for row in rows) > 1:
        document.figure(
            f"pass@1 against cost on {suite}, with 95% intervals. The dashed line joins the "
            "entries that no other matches at a lower cost.",
            plots.drawn(plots.costs, rows),
        )


def _contamination(document: Document, suite: str, checks: Sequence[Row]) -> None:
    tested = [
        row
        for row in checks
        if row["status"] == "flagged" or (row["slice"] == "all" and row["status"] != "untestable")
    ]
    if not tested:
        return
    document.heading(3, "Contamination")
    document.say(
        "Each entry's fall from the problems added before its training cutoff to those added "
        "after is set against the other entries' fall on the same problems "
        f"(Table {document.next_table})."
    )

    def side(name: str) -> Column:
        return Column(
            name.capitalize(),
            lambda row: f"{figures.percent(row[f'pass_at_1_{name}'])} of {row[f'n_{name}']:,}",
        )

    def label(row: Row) -> str:
        notes = [row["slice"]] * (row["slice"] != "all") + ["flagged"] * (
            row["status"] == "flagged"
        )
        return f"{row['entry']} ({', '.join(notes)})" if notes else str(row["entry"])

    document.table(
        f"pass@1 on {suite} either side of the cutoff, and the excess fall in points.",
        [
            Column("Entry", label, "text"),
            *(side("before"), side("after"), _column("Excess", "excess_drop", figures.points)),
            *_DIFFERENCE[1:],
        ],
        tested,
    )


def _languages(document: Document, rows: Sequence[Row]) -> None:
    if not rows:
        return
    document.heading(2, "Across languages")
    document.say(
        f"Table {document.next_table} compares each entry with itself, on the problems that two "
        "suites both pose."
    )
    suites = Column("Suites", lambda row: f"{row['suite_a']}, {row['suite_b']}", "text")
    document.table(
        "pass@1 on the first suite less that on the second, in points.",
        [ENTRY, suites, _PROBLEMS, *_DIFFERENCE],
        rows,
    )
