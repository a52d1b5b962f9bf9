"""Revising the latest night when a new record in the signed log supplies what it was missing."""

from datetime import date

from bench_pipeline.errors import BenchError
from bench_pipeline.night import drafting, planning
from bench_pipeline.night.binding import is_settled_by_later_records
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import PUBLISH, run_directly
from bench_pipeline.project import Project
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.publication import abandon_draft


def settle_latest_night(project: Project) -> date | None:
    """Returns the night, if it was revised."""
    if not (day := max(open_warehouse(project).chain.latest, default=None)):
        return None
    night = Night(project, day)
    with project.lock(f"run-{day}"):
        with night.turn():
            if not drafting.is_published_as_it_is(night) or not is_settled_by_later_records(night):
                return None
            abandon_draft(night.warehouse, day)
            planning.take_in_the_log(night)
        later = [each for each in PUBLISH.stages if each.name not in ("scoreboard", "leaderboard")]
        if faults := run_directly(night, PUBLISH.only(*later), None):
            raise BenchError(faults[0])
    return day
