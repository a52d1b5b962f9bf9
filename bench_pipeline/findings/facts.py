"""The facts about stored findings, put to the worthiness gate."""

from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache
from statistics import NormalDist
from typing import NamedTuple

from bench_pipeline.board import remarks
from bench_pipeline.board.board import Board, having
from bench_pipeline.board.exports import board_of
from bench_pipeline.bundles.contents import night_bundles
from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.findings.suite_night import link
from bench_pipeline.findings.worthiness import Check, Claim, Decision, Facts, Night, decide
from bench_pipeline.project import Project
from bench_pipeline.scoring.windows import ALL
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.findings import ANSWER_SETS, FINDINGS
from bench_pipeline.warehouse.store import Row, Warehouse

_Z = NormalDist().inv_cdf
# The gap that is detected four times in five, as a multiple of the width of a 95% interval.
_GAP_PER_WIDTH = (_Z(0.975) + _Z(0.8)) / (2 * _Z(0.975))


class _Bundled(NamedTuple):
    night: Night
    board: Board


def decisions(project: Project, findings: Sequence[Row]) -> Iterator[Decision]:
    """As of now: each night that has a finding is bundled and audited again."""
    warehouse, known = project.warehouse, project.warehouse.dicts(FINDINGS)

    @cache
    def bundled(day: date) -> _Bundled | None:
        try:
            bundle = night_bundles(project, day, None).public
        except BenchError:
            return None
        return _Bundled(Night.of(bundle), board_of(bundle.files["leaderboard.json"].decode()))

    @cache
    def stored(table: str, day: date, suite: str, entry: str | None) -> str | None:
        return _digest(warehouse, table, day, suite, entry)

    def facts(finding: Row) -> Facts:
        day, suite, found = finding["run_date"], finding["suite"], bundled(finding["run_date"])
        changed = [
            f"{each['table']} of {each['run_date']}"
            for each in finding["evidence"]
            if stored(each["table"], each["run_date"], suite, each["entry"]) != each["digest"]
        ]
        return Facts(
            finding["finding_id"],
            _night(finding, found) if found else f"`bench-pipeline bundle --date {day}` says why",
            [_claim(finding, found)] if finding["about"] == "models" else [],
            own_checks=[*_own_checks(finding, changed, known)],
        )

    return (decide(facts(finding), project.config) for finding in findings)


def unpublished(finding: Row, board: Board) -> list[str]:
    """Those of its entries that a public board lacks, or has with another configuration."""
    rows = having(board.rows, suite=finding["suite"], window_id=ALL)
    shown = {(row["entry"], row["config_digest"]) for row in rows if row["config"]}
    pinned = zip(finding["entries"], finding["config_digests"], strict=True)
    return [entry for entry, digest in pinned if (entry, digest) not in shown]


def _digest(
    warehouse: Warehouse, table: str, day: date, suite: str, entry: str | None
) -> str | None:
    place = {"suite": [suite]} | ({"entry": [entry]} if entry else {})
    rows = warehouse.night_dicts(TABLES[table], [day], **place)
    if table == ANSWER_SETS.name:
        return str(rows[0]["set_digest"]) if rows else None
    return str(link(TABLES[table], day, entry, rows)["digest"])


def _night(finding: Row, found: _Bundled) -> Night:
    blockers = dict(found.night.blockers)
    if others := unpublished(finding, found.board):
        blockers["registered"] = f"the public board lacks {abbreviated(others)}"
    if finding["kind"] == "broken_control":  # that is the news, and no fault in it
        del blockers["controlled"]
    elif blockers["controlled"]:  # the bundle's own reason may name held-out problems
        blockers["controlled"] = (
            "controls failed or are missing; `bench-pipeline bundle` says where"
        )
    return found.night._replace(blockers=blockers)


def _claim(finding: Row, found: _Bundled | None) -> Claim:
    checks = having(found.board.contamination, suite=finding["suite"]) if found else []
    return Claim(
        finding["suite"],
        _GAP_PER_WIDTH * (finding["ci_high"] - finding["ci_low"]),
        finding["n_held_out"],
        finding["n_post_cutoff"],
        [entry for entry in remarks.flagged_slices(checks) if entry in finding["entries"]],
        is_one_comparison=True,
    )


def _own_checks(finding: Row, changed: list[str], known: Sequence[Row]) -> Iterator[Check]:
    gone = f"its rows have changed or gone: {abbreviated([*dict.fromkeys(changed)])}"
    yield Check("intact", gone if changed else None, "missing_reproducibility_essentials")
    # An entry may fall and then rise, but a claim of order stands only until it is reversed.
    if finding["kind"].endswith("separation"):
        later = [
            row["run_date"]
            for row in having(known, subject=finding["subject"])
            if row["run_date"] > finding["run_date"] and row["state"] != finding["state"]
        ]
        reason = f"the order was reversed on {min(later)}" if later else None
        yield Check("uncontradicted", reason, "unresolved_socrates_contradiction")
