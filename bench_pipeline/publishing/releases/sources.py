"""Finding a release's bundle and report, and refusing those that must not be released."""

import json
from datetime import date
from pathlib import Path

from bench_pipeline.config.publication import Publication
from bench_pipeline.config.releases import PublishSettings, spdx_id
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.evidence.bundle import Bundle
from bench_pipeline.files import read_text
from bench_pipeline.project import Project
from bench_pipeline.publishing.bundling import night_bundles, require_sound
from bench_pipeline.publishing.night_board import held_out_ids
from bench_pipeline.publishing.releases.release import REPORT_FILES, Files, Release

MAX_REPORT_BYTES = 200_000_000


def night_release(project: Project, day: date | None, report: Path | None = None) -> Release:
    return _release(require_sound(night_bundles(project, day, None).public), project, report)


def bundle_release(folder: Path, project: Project | None, report: Path | None = None) -> Release:
    bundle = Bundle.audited(folder)
    if bundle.manifest["kind"] != "public":
        raise InputError(
            f"{folder} is a private bundle, which is never released. Name the public one."
        )
    release = _release(bundle, project, report)
    if project and project.config.benchmark.name == bundle.manifest["name"]:
        shown = {row["problem_id"] for row in release.public_problems}
        if hidden := sorted(shown & held_out_ids(project.warehouse, release.day)):
            raise InputError(
                f"{folder} shows problems that are held out now: {abbreviated(hidden)}. "
                f"Use --date {release.day} instead, which keeps them back."
            )
    return release


def _release(bundle: Bundle, project: Project | None, report: Path | None) -> Release:
    publication = _publication(project) if project else Publication()
    settings = project.config.publish if project else PublishSettings()
    files, objection = _report(report, bundle) if report else ({}, None)
    return Release(bundle, publication, settings, files, objection)


def _publication(project: Project) -> Publication:
    publication = project.config.publication
    if publication.license is None:
        return publication
    try:
        name = spdx_id(publication.license)
        if name.startswith("LicenseRef-"):
            raise ValueError("a release needs a licence of SPDX's own list, such as CC-BY-4.0.")
    except ValueError as error:
        raise project.setting_error(str(error), "publication", "license") from None
    return publication.model_copy(update={"license": name})


def _report(folder: Path, bundle: Bundle) -> tuple[Files, str | None]:
    fix = "Name a folder that `bench-pipeline report` wrote."
    paths = {name: folder / name for name in REPORT_FILES}
    if absent := [name for name, path in paths.items() if not path.is_file()]:
        raise InputError(f"{folder} has no {abbreviated(absent)}. {fix}")
    if sum(path.stat().st_size for path in paths.values()) > MAX_REPORT_BYTES:
        raise InputError(f"the report in {folder} has over {MAX_REPORT_BYTES:,} bytes.")
    try:
        record = json.loads(read_text(paths["report.json"]))
        described, decision = record["bundle_digest"], record.get("decision", "publish")
    except (ValueError, KeyError, TypeError, RecursionError):
        raise InputError.at(paths["report.json"], None, f"it names no bundle. {fix}") from None
    if described != bundle.digest:
        raise InputError(
            f"the report in {folder} is of bundle {str(described)[:12]}, and this release is of "
            f"{bundle.digest[:12]}. Write the report again for {bundle.manifest['run_date']}."
        )
    files = {name: path.read_bytes() for name, path in paths.items()}
    return files, None if decision == "publish" else str(decision)
