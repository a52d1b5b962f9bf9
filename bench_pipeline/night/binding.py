"""Binding a night to the registration log, and reading that back."""

from functools import partial

from bench_pipeline.night.context import Night
from bench_pipeline.night.public_ranks import store_public_ranks
from bench_pipeline.project import Project
from bench_pipeline.registry.binding import Binding, ScoredNight, binding_as_stored, binding_of
from bench_pipeline.registry.log import Log, read_log
from bench_pipeline.registry.openings import new_openings
from bench_pipeline.registry.variants import SCORE_COLUMNS, Graded
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.tables.generation import NOTICES
from bench_pipeline.tables.registry import LOG_RECORDS, OPENINGS, REGISTRATIONS, OpeningRow
from bench_pipeline.tables.scoring import PASS_AT_K, SCOREBOARD, WINDOWS
from bench_pipeline.tables.verification import CONTROLS, VARIANTS
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


def bind(night: Night) -> Binding:
    """To the log as it was when the night was planned."""
    log = stored_log(night.project).up_to(night.required_plan().log_head)
    binding = binding_of(night.project, _scored(night), log)
    night.warehouse.add(LOG_RECORDS, log.rows())
    if binding.commitments.secret:
        _open_retired(night, binding)
    night.warehouse.write(REGISTRATIONS, binding.entries, night.day)
    store_public_ranks(night, binding)
    return binding


def stored_binding(night: Night) -> Binding:
    # The rows first, so that the log has whatever record they name.
    stored = night.rows(REGISTRATIONS)
    return binding_as_stored(night.project, _scored(night), stored_log(night.project), stored)


def is_settled_by_later_records(night: Night) -> bool:
    """A record that makes a night whole, as by withdrawing a failed entry, is about that night."""
    windows = night.rows(WINDOWS)
    if not (windows and windows[0].n_nights) or stored_binding(night).is_settled:
        return False
    return binding_of(night.project, _scored(night), stored_log(night.project)).is_settled


def stored_log(project: Project) -> Log:
    """The warehouse is read before the log, to which a record may be added meanwhile."""
    return read_log(project.root, open_warehouse(project).rows(LOG_RECORDS))


def graded_variants(warehouse: Warehouse) -> Graded:
    return Graded.of(warehouse.rows(VARIANTS), warehouse.read(SCOREBOARD, columns=SCORE_COLUMNS))


def stored_openings(night: Night, binding: Binding) -> list[OpeningRow]:
    """Of the commitments in the night's log, those that were open by then."""
    rows = night.warehouse.find(OPENINGS, binding.commitments.logged)
    return [row for _, row in sorted(rows.items()) if row.opened_on <= binding.day]


def _scored(night: Night) -> ScoredNight:
    return ScoredNight(
        day=night.day,
        scoreboard=night.rows(SCOREBOARD),
        problems=night.rows(PROBLEMS),
        controls=night.rows(CONTROLS),
        notices=night.rows(NOTICES),
        windows=night.rows(WINDOWS),
        ks={row.k for row in night.rows(PASS_AT_K)},
        graded=graded_variants(night.warehouse),
    )


def _open_retired(night: Night, binding: Binding) -> None:
    warehouse = night.warehouse
    stored = warehouse.read(PROBLEM_VERSIONS, columns=["problem_digest"])[0].to_pylist()
    unopened = {binding.commitments.salted(each).value: each for each in stored}
    for commitment in warehouse.known(OPENINGS, unopened):
        del unopened[commitment]
    versions = partial(warehouse.find, PROBLEM_VERSIONS)
    warehouse.add(OPENINGS, new_openings(night.project, binding, unopened, versions))
