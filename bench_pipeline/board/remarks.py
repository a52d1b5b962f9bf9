"""What is said of a window in words, the same way in the terminal, the site and the summary."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from bench_pipeline.board.board import Background, Board, ScoredRow, having, scored, within
from bench_pipeline.board.revisions import revision_caveats
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.tables.scoring import (
    ContaminationRow,
    LanguageComparisonRow,
    LeaderboardRow,
    WindowRow,
)

_UNDER_COVERS = "These bootstrap intervals are too narrow on few problems, and near 0 or 100%."
_LONGEST_LIST = 3


def caveats(board: Board, window: WindowRow) -> list[str]:
    """What a reader must know before trusting the order."""
    return [*suite_caveats(board, window.suite, window.split), *window_caveats(board, window)]


def by_urgency(board: Board, window: WindowRow) -> tuple[list[str], list[str]]:
    """The `caveats` that change how the ranking reads, and those that are background."""
    warnings: list[str] = []
    notes: list[str] = []
    for text in caveats(board, window):
        (notes if isinstance(text, Background) else warnings).append(str(text))
    return warnings, notes


def suite_caveats(board: Board, name: str, split: str | None = None) -> Iterator[str]:
    """`split` is that of the window that they are shown with."""
    (suite,) = having(board.suites, suite=name)
    for text in suite.caveats:
        yield Background(text) if text in (suite.background or ()) else text
    yield from revision_caveats(board, name)
    if seen := having(board.exposures, suite=name):
        hosts = (f"{e.provider or 'an unrecorded provider'} (since {e.since})" for e in seen)
        text = f"Held-out problems have been sent to {', '.join(hosts)}."
        yield text if split == "held_out" else Background(text)
    yield from _of_entries(_notices(board, name))
    if flagged := flagged_slices(having(board.contamination, suite=name)):
        yield (
            f"Possible contamination: {abbreviated([*flagged], 12)} fell at the training cutoff "
            "by more than other entries did."
        )


def _of_entries(texts: list[str]) -> list[str]:
    """An entry's own row marks each of these too, so a long list of them can be put aside."""
    return [*map(Background, texts)] if len(texts) > _LONGEST_LIST else texts


def _notices(board: Board, suite: str) -> list[str]:
    entries = {row.entry for row in having(board.rows, suite=suite)}
    return [f"{row.entry}: {row.message}" for row in board.notices if row.entry in entries]


def window_caveats(board: Board, window: WindowRow) -> Iterator[str]:
    rows = within(board.rows, window)
    if not window.n_problems:
        yield "No scored problem is in this window."
        rows = []
    for count, cause, kind in (
        (window.n_undated, "no date", Background),
        (window.n_regression, "regression data", Background),
        (window.n_unshared, "not answered by every ranked entry", str),
    ):
        if count:
            yield kind(f"{counted(count, 'problem')} left out of this window ({cause}).")
    if window.interval_method == "bootstrap":
        yield _UNDER_COVERS
    if unknown := [row.entry for row in rows if row.is_cutoff_unknown]:
        yield f"Cutoff unknown, so these problems may have been seen: {abbreviated(unknown)}."
    yield from _of_entries([*_unranked(rows)])


def _unranked(rows: Iterable[LeaderboardRow]) -> Iterator[str]:
    by_reason = defaultdict(list)
    for row in rows:
        if row.unranked_reason:
            by_reason[row.unranked_reason.rstrip("."), possible_range(row)].append(row.entry)
    for (reason, possible), names in by_reason.items():
        subject = names[0] if len(names) == 1 else f"Each of {abbreviated(names)}"
        yield f"{subject} is {reason}." + (
            f" In full it would score {possible}." if possible else ""
        )


def possible_range(row: LeaderboardRow) -> str:
    if row.coverage in (None, 0, 1):
        return ""
    return f"{row.possible_low:.1%} to {row.possible_high:.1%}"


def flagged_slices(checks: Iterable[ContaminationRow]) -> dict[str, list[ContaminationRow]]:
    """By entry, with the steepest fall first."""
    flagged = defaultdict(list)
    for check in sorted(having(checks, status="flagged"), key=lambda row: -(row.excess_drop or 0)):
        flagged[check.entry].append(check)
    return flagged


def problems_in_words(window: WindowRow) -> str:
    problems = counted(window.n_problems, "problem")
    if window.n_groups and window.n_groups < window.n_problems:
        return f"{problems} in {counted(window.n_groups, 'group')}"
    return problems


def power(window: WindowRow) -> str:
    if not window.problems_needed:
        return ""
    gap, problems = window.detectable_gap, problems_in_words(window)
    reach = (
        f"With {problems}, this board detects a gap of {gap * 100:.1f} points four times in five."
        if gap and gap < 1
        else f"With {problems}, this board cannot be relied on to detect a gap of any size."
    )
    needs = (
        f"{each.n_problems:,} for {each.gap * 100:g} points" for each in window.problems_needed
    )
    return f"{reach} Problems needed for a gap: {'; '.join(needs)}."


def differs_after_cutoff(rows: Sequence[LeaderboardRow]) -> bool:
    """Whether scores after the cutoff say anything that the window's own do not."""
    is_known = any(row.post_cutoff_n_problems for row in rows)
    return is_known and any(row.post_cutoff_n_problems != row.n_problems for row in rows)


def headline(rows: Sequence[LeaderboardRow]) -> str:
    leaders = [row.entry for row in rows if row.rank_low == 1]
    if len(ranked := [row for row in rows if row.rank_low]) < 2:
        return f"Only {leaders[0]} is ranked." if ranked else "No entry is ranked."
    if len(leaders) == 1:
        return (
            f"{leaders[0]} is first."
            if ranked[0].rank_high == 1
            else f"Only {leaders[0]} is unbeaten."
        )
    if len(leaders) == len(ranked):
        return "These problems cannot tell the entries apart."
    if len(leaders) > 3:
        return f"Any of {len(leaders)} entries could be first."
    return f"{', '.join(leaders[:-1])} or {leaders[-1]} could be first."


def untestable(checks: Iterable[ContaminationRow]) -> dict[str, list[str]]:
    """The entries that could not be checked at all, by the reason."""
    entries = defaultdict(list)
    for check in having(checks, slice="all", status="untestable"):
        entries[str(check.reason)].append(check.entry)
    return entries


def known_ks(rows: Sequence[LeaderboardRow]) -> list[str]:
    known = {k for row in scored(rows) for k, rate in row.pass_at_k.items() if rate is not None}
    return sorted(known - {"1"}, key=int)


def of_other_suites(board: Board, shown: WindowRow) -> list[str]:
    """What a reader of the overall score must know, beyond the caveats of the window above it."""
    said, suites = {*caveats(board, shown)}, defaultdict(list)
    for window in having(board.windows, window_id=shown.window_id):
        for text in by_urgency(board, window)[0]:
            suites[text].append(window.suite)
    return [f"{abbreviated(own)}: {text}" for text, own in suites.items() if text not in said]


def absent_rankings(board: Board, window: WindowRow) -> Iterator[str]:
    """Why a ranking that a reader would look for beside this one is not there."""
    windows = having(board.windows, suite=window.suite)
    cutoffs = {row.training_cutoff: row.entry for row in within(board.rows, window)}
    known = [day for day in cutoffs if day]
    is_there = having(windows, window_id="post_cutoff") or (
        window.from_date and any(day < window.from_date for day in known)
    )
    if window is windows[0] and known and not is_there:
        yield (
            "There is no uncontaminated ranking, because no eligible problem is dated after "
            f"{max(known)}, the training cutoff of {cutoffs[max(known)]}."
        )
    # A night of format 1 has no groups, and no overall score whoever is ranked.
    if window is board.windows[0] and window.n_groups and board.suites[1:] and not board.overall:
        yield "There is no overall score, because no entry is ranked on every suite."


def across_languages(board: Board, suite: str) -> list[LanguageComparisonRow]:
    return [row for row in board.language_comparisons if suite in (row.suite_a, row.suite_b)]


def with_confidence(rows: Iterable[LeaderboardRow]) -> list[ScoredRow]:
    return [row for row in scored(rows) if row.n_with_confidence]


def has_usage(rows: Iterable[LeaderboardRow]) -> bool:
    return any(row.mean_cost_usd or row.mean_output_tokens or row.mean_latency_s for row in rows)
