"""Findings as they leave the warehouse: as JSON, and as Vox's `finding-candidate.v1`."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import UTC
from pathlib import Path
from typing import NamedTuple, Self

from bench_pipeline.digests import digest
from bench_pipeline.errors import counted
from bench_pipeline.files.atomic import replacing
from bench_pipeline.files.writing import as_json
from bench_pipeline.findings.worthiness import Decision
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.findings import EvidenceLink, FindingRow

_ORIGIN = "bench-pipeline"
# Each kind's candidate_class, and the family of its signal.
_IN_VOX = {
    "change": ("other", "benchmark_pair"),
    "separation": ("other", "benchmark_pair"),
    "base_separation": ("other", "benchmark_pair"),
    "broken_control": ("reproducibility_infra", "eval_gate"),
    "build_disagreement": ("reproducibility_infra", "reproducibility_artifact"),
    "contamination_cliff": ("telemetry_trust", "benchmark_pair"),
    "new_failure_class": ("other", "telemetry_aggregate"),
}


class Decided(NamedTuple):
    finding: FindingRow
    decision: Decision

    @classmethod
    def redacted(cls, finding: FindingRow, decision: Decision, redactor: Redactor) -> Self:
        """A summary may have a path, in a toolchain's version."""
        return cls(replace(finding, summary=redactor.text(finding.summary)), decision)

    def payload(self) -> dict[str, object]:
        """Held-out problems' ids stay in the warehouse."""
        cells = self.finding.cells()
        del cells["problem_ids"]
        return cells | {"worthiness": self.decision.payload()}


def short_id(finding: FindingRow) -> str:
    return finding.finding_id[:12]


def significance(finding: FindingRow) -> str | None:
    if finding.p_value is None:
        return None
    return (
        f"p = {finding.p_value:.2g}, below the threshold of {finding.p_threshold:.2g}, which "
        f"allows for {counted(finding.n_tests or 0, 'test')} a night and "
        f"{counted(finding.look or 0, 'night')} of testing."
    )


def _candidate(finding: FindingRow, decision: Decision) -> dict[str, object]:
    """One signal for the claim, one for each piece of evidence, and one for the decision.

    It has no `confidence`: a p-value is not one, and novelty is for a person to judge.
    """
    kind, (category, family) = finding.kind, _IN_VOX[finding.kind]
    # Only a gain over its own base says that a method worked; the rest say nothing of why.
    if finding.base_entry and finding.base_entry != finding.entries[0]:
        category = "algorithmic_improvement"
    at_ms = round(finding.recorded_at.replace(tzinfo=UTC).timestamp() * 1000)
    claim = {
        "code": kind,
        "summary": " ".join(filter(None, [finding.summary, significance(finding)])),
        "strength": "strong" if finding.about == "models" else "supporting",
        "family": family,
        "provenance": {"origin": _ORIGIN, "run_id": str(finding.run_date)}
        | ({} if finding.delta is None else {"metric_type": "pass_at_1"})
        | {"recorded_at_ms": at_ms, "digest": finding.finding_id},
    }
    reference = f"{_ORIGIN}:{decision.decision}:{finding.finding_id}"
    worthiness = {
        "code": "worthiness",
        "summary": "\n".join([decision.decision, *decision.reasons]),
        "strength": "informational",
        "family": "eval_gate",
        "source_ref": reference,
        "provenance": {"origin": _ORIGIN, "digest": digest(decision.payload())},
    }
    evidence = (_evidence(finding, link) for link in finding.evidence)
    return {
        "schema_version": 1,
        "candidate_id": f"{_ORIGIN}-{finding.finding_id}",
        "candidate_class": category,
        "title_hint": finding.summary,
        "internal_signals": [claim, *evidence, worthiness],
        "worthiness_decision_ref": reference,
        "created_at_ms": at_ms,
    }


def _evidence(finding: FindingRow, link: EvidenceLink) -> dict[str, object]:
    place = [link.table, str(link.run_date), finding.suite, link.entry]
    return {
        "code": "evidence",
        "summary": f"Rows of {link.table} from {link.run_date}.",
        "strength": "informational",
        "family": "reproducibility_artifact",
        "source_ref": "/".join(filter(None, place)),
        "provenance": {"origin": _ORIGIN, "run_id": place[1], "digest": link.digest},
    }


def write_candidates(findings: Iterable[Decided], folder: Path) -> None:
    for finding, decision in findings:
        with replacing(folder / f"{finding.run_date}-{short_id(finding)}.json") as draft:
            draft.write_text(as_json(_candidate(finding, decision)) + "\n", "utf-8")
