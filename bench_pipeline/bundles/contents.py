"""A night's evidence as a public bundle and the private one that it binds."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from typing import NamedTuple

from bench_pipeline import __version__
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.exports import board_json
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.observed import Observed
from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.files.writing import as_json, as_jsonl, markdown_text
from bench_pipeline.night.binding import stored_binding, stored_openings
from bench_pipeline.night.boards import held_out_ids, public_board, published_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.project import Project
from bench_pipeline.recompute import script
from bench_pipeline.recompute.main import LIMITS
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.binding import Binding
from bench_pipeline.registry.records import DECLARED
from bench_pipeline.scoring.windows import ALL, stored_settings
from bench_pipeline.tables.scoring import WindowRow
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Row

DRAFT = "DRAFT: this is not a release."
_CONFIGURATION = (
    *("suite", "entry", "model", "harness", "config_digest", "answers_digest", "config"),
    *DECLARED,
)


class Bundles(NamedTuple):
    public: Bundle
    private: Bundle


def night_bundles(project: Project, day: date | None, is_draft: bool | None) -> Bundles:
    """With `is_draft` unset, a blocked night gives drafts. Neither is audited yet."""
    warehouse, redactor = project.warehouse, Redactor(project)
    day = published_night(warehouse, day)
    standing = stored_binding(Night(project, day))
    # Other nights' figures are left to their own bundles.
    board = replace(public_board(Night(project, day), standing), history=[], errata_effects=[])
    stored_settings([*map(WindowRow.of, board.windows)])
    suites = stored_suites(warehouse, day, [each["suite"] for each in board.suites])
    checklist = [*_checklist(board, standing, suites)]
    blockers = [f"  {each['check']}: {each['reason']}" for each in checklist if not each["passed"]]
    if blockers and is_draft is False:
        fix = "Mend that, or add --draft for a bundle that is marked as one."
        lines = [f"{day} cannot be released.", *blockers, *_way_back_to_the_log(standing), fix]
        raise BenchError("\n".join(lines))
    if is_marked := bool(is_draft or blockers):
        marked = [each | {"caveats": [DRAFT, *each["caveats"]]} for each in board.suites]
        board = replace(board, suites=marked)
    rows = having(board.rows, window_id=ALL)
    rows.sort(key=lambda row: (row["suite"], row["entry"]))
    run, held_out = [row for row in rows if row["config"]], held_out_ids(warehouse, day)
    observed = Observed(warehouse, day, suites, run, held_out, standing.commitments, redactor)
    platforms = ({"suite": name} | each.platform.columns() for name, each in suites.items())
    shared = {
        "leaderboard.json": board_json(board) + "\n",
        "checklist.json": as_json(checklist) + "\n",
        "configurations.jsonl": as_jsonl({key: row[key] for key in _CONFIGURATION} for row in rows),
        "observations.jsonl": as_jsonl(observed.observations()),
        "pooled.jsonl": as_jsonl(observed.pooled(board.windows)),
        "platform.jsonl": as_jsonl(map(redactor.setting, platforms)),
        "registry.jsonl": standing.log.text,
        "openings.jsonl": as_jsonl(stored_openings(Night(project, day), standing)),
        "recompute.py": script(),
    }

    def bundle(kind: str, private_digest: str | None) -> Bundle:
        is_private = kind == "private"
        own = {
            "README.md": _readme(board, kind, is_marked),
            "problems.jsonl": as_jsonl(observed.problems(is_private)),
            "controls.jsonl": as_jsonl(observed.controls(is_private)),
            "answers.jsonl": as_jsonl(observed.answers(is_private)),
        }
        facts = {"name": board.name, "run_date": day, "kind": kind, "is_draft": is_marked}
        facts |= {"private_digest": private_digest, "generator": f"bench-pipeline {__version__}"}
        return Bundle.sealed(shared | own, facts)

    private = bundle("private", None)
    return Bundles(bundle("public", private.digest), private)


def require_sound(bundle: Bundle) -> Bundle:
    if bundle.faults:
        day = bundle.manifest["run_date"]
        raise BenchError(
            f"the figures of {day} do not follow from its rows, as happens when only part of a "
            f"night was run again. Mend it with `bench-pipeline run --date {day}`.\n"
            f"  {bundle.faults[0]}"
        )
    return bundle


def _way_back_to_the_log(standing: Binding) -> Iterator[str]:
    again = f"`bench-pipeline run --date {standing.day}`"
    if standing.n_later_records:
        yield f"The log has grown since the night was scored. {again} takes that in."
    elif standing.departures:
        yield f"If the change is meant, record it with `bench-pipeline register`, then {again}."


def _checklist(
    board: Board, standing: Binding, suites: dict[str, ControlledSuite]
) -> Iterator[Row]:
    controls = [row for suite in suites.values() for row in suite.control_rows.values()]
    failed = [row["problem_id"] for row in having(controls, status="withheld")]
    unproved = sorted({row["suite"] for row in having(controls, status="uncontrolled")})
    bare = [name for name, suite in suites.items() if not suite.platform.is_isolated]
    least = board.windows[0]["min_coverage"] - 1e-12
    lacking = [
        row["entry"]
        for row in having(board.rows, window_id=ALL)
        if not (row["coverage"] and row["coverage"] >= least)
        and not having(
            board.registrations, suite=row["suite"], entry=row["entry"], status="withdrawn"
        )
    ]
    unregistered = "no entry of the night is registered; see `bench-pipeline register`"
    faults = {
        "registered": standing.departures if standing.log else [unregistered],
        "controlled": [
            *_said(failed, "controls failed on {}; mend or dispute each"),
            *_said(unproved, "{} has no references"),
        ],
        "isolated": _said(bare, "{} was graded with no sandbox"),
        "covered": _said(lacking, "answers are missing for {}; run or withdraw each"),
    }
    for name, found in faults.items():
        yield {"check": name, "passed": not found, "reason": "; ".join(found) or None}


def _said(names: list[str], sentence: str) -> list[str]:
    return [sentence.format(abbreviated([*dict.fromkeys(names)]))] if names else []


def _readme(board: Board, kind: str, is_draft: bool) -> str:
    scope = {
        "public": "Of a held-out problem it has the id, the date and each sample's outcome, and no "
        "text, answer, diagnostic or log. The manifest binds the private bundle by its digest.",
        "private": "**It holds held-out problems, their answers and salts. Keep it private.**",
    }
    blocks = [
        f"# Evidence for {markdown_text(board.name)}",
        f"**{DRAFT}** checklist.json says what it has passed." if is_draft else "",
        f"This is the {kind} bundle of one night. {scope[kind]}",
        "```sh\npython -I recompute.py\n```",
        "That checks every digest and signature, and recomputes leaderboard.json from "
        "observations.jsonl. The script came with the bundle, so read it first, or use "
        "`bench-pipeline audit`, whose `--replay` also grades the answers again.",
        LIMITS,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
