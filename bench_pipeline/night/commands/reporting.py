"""A report on a night: reading what its manuscript is drawn from."""

from datetime import date
from pathlib import Path

from bench_pipeline.bundles.bundle import require_outside_bundles
from bench_pipeline.manuscript.folder import ReportFolder
from bench_pipeline.manuscript.writing import WrittenReport, write_report
from bench_pipeline.night.boards import published_night
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.night.findings import stored_findings
from bench_pipeline.night.outgoing import search_beside
from bench_pipeline.project import Project
from bench_pipeline.warehouse.opening import open_warehouse


def report_night(
    project: Project, day: date | None = None, out: Path | None = None, is_online: bool = False
) -> WrittenReport:
    """The latest night, if no day is given."""
    warehouse = open_warehouse(project)
    day = published_night(warehouse, day)
    if out:
        require_outside_bundles(out)
    with project.lock("report"):
        folder = ReportFolder(out or project.root / "report" / str(day))
        bundle = night_bundles(project, day, None).public
        search = search_beside(project, bundle)
        return write_report(project, bundle, stored_findings(warehouse), folder, is_online, search)
