"""Deciding on stored findings, from their nights' bundles and their evidence as it is now."""

from collections.abc import Iterable, Iterator
from datetime import date
from functools import cache

from bench_pipeline.errors import BenchError
from bench_pipeline.findings.evidence import rows_digest
from bench_pipeline.findings.facts import Bundled, facts_of
from bench_pipeline.findings.worthiness import Decision, decide
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.findings import FINDINGS, EvidenceLink, FindingRow
from bench_pipeline.warehouse.opening import open_warehouse


def decisions(project: Project, findings: Iterable[FindingRow]) -> Iterator[Decision]:
    """Each night that has a finding is bundled and audited again."""
    warehouse = open_warehouse(project)
    known = warehouse.rows(FINDINGS)

    @cache
    def bundled(day: date) -> Bundled | None:
        try:
            bundle = night_bundles(project, day, None).public
        except BenchError:
            return None
        return Bundled.of(bundle)

    @cache
    def is_intact(link: EvidenceLink, suite: str) -> bool:
        place = {"suite": [suite]} | ({"entry": [link.entry]} if link.entry else {})
        rows = warehouse.nights(TABLES[link.table], [link.run_date], **place)
        return rows_digest(rows) == link.digest

    for finding in findings:
        changed = [link for link in finding.evidence if not is_intact(link, finding.suite)]
        yield decide(facts_of(finding, bundled(finding.run_date), changed, known), project.config)
