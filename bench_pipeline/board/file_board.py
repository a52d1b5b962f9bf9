"""The board of results that were graded elsewhere."""

from dataclasses import replace
from datetime import date, timedelta

from bench_pipeline.board.board import Board, SuiteRow
from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import InputError
from bench_pipeline.importers.gathering import Gathered
from bench_pipeline.scoring.contamination import contamination_checks, large_slices
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.results import Results
from bench_pipeline.scoring.windows import ALL, Window

_ELSEWHERE = "Graded elsewhere: these verdicts were taken as given, with no controls."


def dated_window(results: Results, start: date | None, end: date | None) -> Window:
    window = Window(f"{start or ''}..{end or ''}" if start or end else ALL, start, end)
    if all(map(window.exclusion, results.problems)):
        if not (days := [each.added_at for each in results.problems if each.added_at]):
            raise InputError("--from and --to need a date for each problem. Add a column added_at.")
        span = f"The problems are dated {min(days)} to {max(days)}."
        raise InputError(f"no problem was added between --from and --to. {span}")
    return window


def with_uncontaminated(board: Board, results: Results, window: Window, method: Method) -> Board:
    """Also ranked on the problems of `window` after the latest training cutoff that has any."""
    cutoffs = {entry.training_cutoff for entry in results.entries if entry.training_cutoff}
    for cutoff in sorted(cutoffs - {date.max}, reverse=True):
        if window.from_date and window.from_date > cutoff:
            break  # the window itself is that ranking
        later = replace(window, id="post_cutoff", from_date=cutoff + timedelta(1))
        if not all(map(later.exclusion, results.problems)):
            found = rank_window(replace(results, suite=board.suites[0].suite), later, method)
            return replace(
                board,
                windows=[board.windows[0], found.window, *board.windows[1:]],
                rows=[*board.rows, *found.rows],
                comparisons=[*board.comparisons, *found.comparisons],
            )
    return board


def file_board(
    name: str, gathered: Gathered, window: Window, is_sliced: bool, method: Method
) -> Board:
    """With `is_sliced`, each slice of the window is ranked too."""
    results, slices = replace(gathered.results, suite=name), gathered[1]
    parts = [replace(window, id=each, slice=each) for each in slices if is_sliced]
    parts = [part for part in parts if not all(map(part.exclusion, results.problems))]
    found = [rank_window(results, each, method) for each in (window, *parts)]
    checked = slices if is_sliced else large_slices(results.problems)
    suite = SuiteRow(
        suite=name,
        language=None,
        graded_with=None,
        n_problems=len(results.problems),
        caveats=[_ELSEWHERE],
        background=[_ELSEWHERE],
        is_patched=None,
    )
    return Board(
        name=name,
        run_date=None,
        suites=[suite],
        windows=[each.window for each in found],
        rows=[row for each in found for row in each.rows],
        comparisons=[row for each in found for row in each.comparisons],
        contamination=[*contamination_checks(results, checked)],
    )
