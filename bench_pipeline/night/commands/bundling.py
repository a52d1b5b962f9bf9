"""Gathering a published night's evidence from the warehouse, and bundling it."""

from dataclasses import replace
from datetime import date
from functools import partial

from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.board.board import Board
from bench_pipeline.board.redaction import public_revisions
from bench_pipeline.bundles.checklist import release_checklist, require_passed
from bench_pipeline.bundles.contents import Bundles, bundles_of
from bench_pipeline.bundles.evidence import REMARK_COLUMNS, Evidence
from bench_pipeline.night.binding import stored_binding, stored_openings
from bench_pipeline.night.boards import held_out_ids, public_board, published_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.outgoing import held_out_search, screened
from bench_pipeline.night.results import pooled_observations, stored_observations
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.binding import Binding
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.scoring.windows import stored_settings
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.revisions import chain_behind


def night_bundles(project: Project, day: date | None, is_draft: bool | None) -> Bundles:
    """With `is_draft` unset, a blocked night gives drafts. Neither is audited yet."""
    night = Night(project, published_night(open_warehouse(project), day))
    binding = stored_binding(night)
    search = held_out_search(project, night.day)
    # Other nights' figures are left to their own bundles.
    board = replace(screened(public_board(night, binding), search), history=[], errata_effects=[])
    stored_settings(board.windows)  # refuses a night that kept too little to be recomputed
    suites = stored_suites(night.warehouse, night.day, [each.suite for each in board.suites])
    checklist = release_checklist(board, binding, suites)
    if is_draft is False:
        require_passed(checklist, binding)
    evidence = _evidence(night, board, binding, suites, search)
    is_marked = is_draft or not all(each.passed for each in checklist)
    openings = stored_openings(night, binding)
    chain = public_revisions(chain_behind(night.warehouse, night.day), evidence.redactor)
    return bundles_of(board, binding, openings, chain, checklist, evidence, is_marked)


def _evidence(
    night: Night,
    board: Board,
    binding: Binding,
    suites: dict[str, ControlledSuite],
    search: HeldOutSearch,
) -> Evidence:
    warehouse = night.warehouse
    problems = [row for row in night.rows(PROBLEMS) if row.suite in suites]
    scores = {(row.suite, row.entry): row for row in night.rows(SCOREBOARD)}
    run = [
        (PinnedEntry.as_scored(scores[suite, entry]), suites[suite])
        for suite, entry in sorted((row.suite, row.entry) for row in board.scores if row.config)
    ]
    return Evidence(
        suites=suites,
        problem_rows=problems,
        versions=warehouse.find_all(PROBLEM_VERSIONS, {row.problem_digest for row in problems}),
        held_out=held_out_ids(warehouse, night.day),
        samples=[stored_observations(warehouse, night.day, *each) for each in run],
        pools=[
            pooled_observations(warehouse, night.day, window.n_nights or 1, entry, suite).assign(
                window_id=window.window_id
            )
            for window in board.windows
            for entry, suite in run
            if (window.n_nights or 1) > 1 and suite.id == window.suite
        ],
        remarks=warehouse.read(VERDICTS, night.day, columns=REMARK_COLUMNS),
        texts=partial(warehouse.find_all, TEXTS),
        commitments=binding.commitments,
        redactor=Redactor(night.project),
        screened=search.screened,
        is_grouped=board.windows[0].n_groups is not None,
    )
