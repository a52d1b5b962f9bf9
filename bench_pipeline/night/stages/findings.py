"""The stage that looks for news, and announces it."""

from bench_pipeline.night.announcements import announce
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_findings
from bench_pipeline.night.stage import Summary
from bench_pipeline.tables.generation import FAILURES
from bench_pipeline.tables.scoring import SCOREBOARD


def run(night: Night) -> Summary:
    """One row is a finding: a significant change or gap in scores, or something that broke."""
    rows = record_findings(night)
    n_sent = announce(night.project, night.day, _unfinished_entries(night), night.listener.warn)
    new = [{"Kind": row.kind, "Finding": row.summary} for row in rows]
    return Summary({"new": new, "rows": len(rows), "announced": n_sent})


def _unfinished_entries(night: Night) -> list[str]:
    """Not one that merely lacks answers, or was not asked to run."""
    failed = {row.entry for row in night.rows(FAILURES)}
    rows = night.rows(SCOREBOARD)
    return sorted({row.entry for row in rows if row.entry in failed or row.n_infra_errors})
