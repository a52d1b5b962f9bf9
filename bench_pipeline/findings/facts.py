"""The facts that a stored finding's worthiness is decided on."""

from collections.abc import Iterator, Sequence
from statistics import NormalDist
from typing import NamedTuple, Self

from bench_pipeline.board import remarks
from bench_pipeline.board.board import Board, having
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.errors import abbreviated
from bench_pipeline.findings.worthiness import Check, Claim, Facts, Proof
from bench_pipeline.tables.findings import EvidenceLink, FindingRow

_Z = NormalDist().inv_cdf
# The gap that is detected four times in five, as a multiple of the width of a 95% interval.
_GAP_PER_WIDTH = (_Z(0.975) + _Z(0.8)) / (2 * _Z(0.975))


class Bundled(NamedTuple):
    """What is kept of a night's public bundle."""

    proof: Proof
    board: Board

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        return cls(Proof.of(bundle), bundle.board)


def facts_of(
    finding: FindingRow,
    found: Bundled | None,
    changed: Sequence[EvidenceLink],
    known: Sequence[FindingRow],
) -> Facts:
    """`changed` is the part of its evidence that is no longer as it was."""
    advice = f"`bench-pipeline bundle --date {finding.run_date}` says why"
    return Facts(
        finding.finding_id,
        _proof(finding, found) if found else advice,
        [_claim(finding, found)] if finding.about == "models" else [],
        own_checks=[*_own_checks(finding, changed, known)],
    )


def unpublished(finding: FindingRow, board: Board) -> list[str]:
    """Those of its entries that a public board lacks, or has with another configuration."""
    rows = having(board.scores, suite=finding.suite)
    shown = {(row.entry, row.config_digest) for row in rows if row.config}
    pinned = zip(finding.entries, finding.config_digests, strict=True)
    return [entry for entry, digest in pinned if (entry, digest) not in shown]


def _proof(finding: FindingRow, found: Bundled) -> Proof:
    blockers = dict(found.proof.blockers)
    if others := unpublished(finding, found.board):
        blockers["registered"] = f"the public leaderboard lacks {abbreviated(others)}"
    if finding.kind == "broken_control":  # that is the news, and no fault in it
        del blockers["controlled"]
    elif blockers["controlled"]:  # the bundle's own reason may name held-out problems
        blockers["controlled"] = (
            "controls failed or are missing; `bench-pipeline bundle` says where"
        )
    return found.proof._replace(blockers=blockers)


def _claim(finding: FindingRow, found: Bundled | None) -> Claim:
    assert finding.ci_low is not None and finding.ci_high is not None
    checks = having(found.board.contamination, suite=finding.suite) if found else []
    return Claim(
        finding.suite,
        _GAP_PER_WIDTH * (finding.ci_high - finding.ci_low),
        finding.n_held_out,
        finding.n_post_cutoff,
        [entry for entry in remarks.flagged_slices(checks) if entry in finding.entries],
        is_one_comparison=True,
    )


def _own_checks(
    finding: FindingRow, changed: Sequence[EvidenceLink], known: Sequence[FindingRow]
) -> Iterator[Check]:
    nights = abbreviated(sorted({str(link.run_date) for link in changed}))
    gone = f"its evidence from {nights} was revised or lost"
    yield Check("intact", gone if changed else None, "missing_reproducibility_essentials")
    # An entry may fall and then rise, but a claim of order stands only until it is reversed.
    if finding.kind.endswith("separation"):
        later = [
            row.run_date
            for row in having(known, subject=finding.subject)
            if row.run_date > finding.run_date and row.state != finding.state
        ]
        reason = f"the order was reversed on {min(later)}" if later else None
        yield Check("uncontradicted", reason, "unresolved_socrates_contradiction")
