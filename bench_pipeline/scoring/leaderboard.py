"""A night's leaderboard and the comparisons behind it."""

from datetime import date

from bench_pipeline.errors import BenchError
from bench_pipeline.project import Project
from bench_pipeline.scoring.observations import observations, tallies
from bench_pipeline.scoring.ranking import rank
from bench_pipeline.verification.nightly import controlled_suites
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.scoring import COMPARISONS, LEADERBOARD, SCOREBOARD

_FROM_SCOREBOARD = ("entry", "n_problems", "pass_at_1", "ci_low", "ci_high", "is_isolated")


def rank_night(project: Project, day: date) -> list[Row]:
    if not (scoreboard := project.warehouse.rows(SCOREBOARD, day)):
        raise BenchError(f"{day} has no scoreboard. Materialize it first.")
    rows, pairs = [], []
    for name, suite in controlled_suites(project, day).items():
        scores = [row for row in scoreboard if row["suite"] == name]
        complete = {}
        for score in (row for row in scores if row["status"] == "complete"):
            entry = project.entry(score["entry"])
            observed = observations(project, day, entry, name, suite)
            counts = complete[entry.id] = [
                *tallies(suite.scored, observed, observed["passed"], 1).values()
            ]
            totals = sum(each.scored for each in counts), sum(each.passed for each in counts)
            if (
                totals != (score["n_samples"], score["n_passed"])
                or len(counts) != score["n_problems"]
            ):
                raise BenchError(
                    f"{entry.id} has changed since {day} was scored. Materialize scoreboard."
                )
        comparisons, ranks = rank(complete)
        window = {"suite": name, "window_id": "all"}
        pairs += [window | comparison for comparison in comparisons]
        rows += [window | _standing(score, ranks) for score in sorted(scores, key=_order)]
    project.warehouse.write(COMPARISONS, pairs, day)
    project.warehouse.write(LEADERBOARD, rows, day)
    return rows


def _order(score: Row) -> tuple[object, ...]:
    return (
        ["complete", "partial", "missing"].index(score["status"]),
        -(score["pass_at_1"] or 0),
        score["entry"],
    )


def _standing(score: Row, ranks: dict[str, tuple[int, int]]) -> Row:
    row = {column: score[column] for column in _FROM_SCOREBOARD}
    if score["entry"] not in ranks:
        return row | {"unranked_reason": f"{score['status']}: {score['status_reason']}"}
    low, high = ranks[score["entry"]]
    return row | {"rank_low": low, "rank_high": high}
