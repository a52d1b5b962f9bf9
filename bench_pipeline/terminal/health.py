"""A suite's health in words. Every figure is a column of `suite_health` or `problem_health`.

A gap between two entries is uncertain for two reasons: other samples would give other scores, and
other problems would suit each entry differently. More samples shrink only the first part. If s is
its share, twice the samples on n problems are worth about n s / (2 - s) new problems, and fewer on
a small suite, where the paired test is cautious. The share is that of the median pair of entries,
with a group as one draw. The advice takes new problems to be like the present ones, and answers to
be paid for once; with `refresh`, problems are the better buy more often than it says.
`benchmarks/health_advice.py` checks it on entries whose true rates are known.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from bench_pipeline.board.figures import dollars, percent
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.terminal.plain import plain_console, plain_text
from bench_pipeline.terminal.tables import print_line, print_rows

ViewRow = Mapping[str, Any]
_MOST_NAMED = 12
# With fewer, one lucky answer is enough to invert a problem.
_ENOUGH_ENTRIES = 6


def print_health(suite: ViewRow, problems: Sequence[ViewRow]) -> None:
    entries = f"{suite['n_entries']:,} ranked {'entry' if suite['n_entries'] == 1 else 'entries'}"
    title = f"{suite['suite']}: {counted(suite['n_problems'], 'problem')}, {entries}"
    plain_console().print(plain_text(f"{title}, {suite['run_date']}\n", "bold"))
    if not suite["n_entries"]:
        print_line("No entry is ranked, so nothing is known of its problems.")
        return
    for status, label in (("always_solved", "Always solved"), ("never_solved", "Never solved")):
        names = [row["problem_id"] for row in problems if row["status"] == status]
        listed = f" {abbreviated(names, _MOST_NAMED)}" if names else ""
        print_line(f"{label}: {len(names):,} ({len(names) / len(problems):.0%}).{listed}")
    _print_inverted(suite, [row for row in problems if row["status"] == "inverted"])
    print_line("")
    for line in _advice(suite):
        print_line(line)


def _print_inverted(suite: ViewRow, inverted: list[ViewRow]) -> None:
    label = "Weak entries beat strong ones"
    if suite["n_inverted"] is None:
        print_line(f"{label}: unknown, because the leaderboard cannot order any two entries.")
        return
    print_line(f"{label}: {len(inverted):,}.")
    if not inverted:
        return
    inverted.sort(key=lambda row: row["strong_score"] - row["weak_score"])
    cells = [
        [row["problem_id"], percent(row["strong_score"]), percent(row["weak_score"])]
        for row in inverted[:_MOST_NAMED]
    ]
    print_line("")
    print_rows(["Problem", "Strong", "Weak"], cells)
    if len(inverted) > _MOST_NAMED:
        print_line(f"The view problem_health has {len(inverted) - _MOST_NAMED:,} more.")
    luck = " With so few entries, luck does this too." * (suite["n_entries"] < _ENOUGH_ENTRIES)
    print_line(f"\nRead their statements and tests, which may reward a mistake.{luck}")


def _advice(suite: ViewRow) -> Iterator[str]:
    if suite["n_entries"] < 2:
        yield "Advice on problems and samples needs at least two ranked entries."
        return
    gap, share, cost = suite["detectable_gap"], suite["sampling_share"], suite["answers_usd"]
    yield (
        f"A true gap of {gap * 100:.1f} points would be detected 80% of the time."
        if gap and gap < 1
        else "The suite is too small to detect a gap of any size reliably."
    )
    if share is None:
        yield _why_unknown(suite)
        yield "For the same number of answers, new problems help at least as much as samples."
        return
    if suite["n_resampled"] < suite["n_entries"]:
        yield f"This advice uses the {suite['n_resampled']} entries that have several samples."
    yield f"Sampling makes {share:.0%} of a gap's variance, and the choice of problems the rest."
    if suite["break_even_ratio"] is None:
        yield "An entry's samples always agree, so more would add nothing. Add problems."
        return
    price = f", for {dollars(cost)} more," if cost else ""
    n_new = round(suite["samples_worth_problems"])
    worth = counted(n_new, "new problem") if n_new else "part of one new problem"
    yield f"Twice the samples{price} would add as much power as {worth}."
    if cost == 0:
        yield "Add samples first, since they are free."
        return
    limit = (
        dollars(suite["break_even_usd"])
        if cost
        else f"{suite['break_even_ratio']:,.1f} times what its answers cost"
    )
    yield f"Add problems if you can write one for under {limit}. Otherwise add samples."


def _why_unknown(suite: ViewRow) -> str:
    if suite["n_resampled"] > 1:
        return "The entries with several samples never differ, so what more would add is unknown."
    return (
        "What more samples would add cannot be known: with one sample a problem, luck looks the "
        "same as a real difference. To measure it, give two entries `samples = 2` or more."
    )
