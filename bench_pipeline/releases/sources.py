"""Finding a release's bundle and report, and refusing those that must not be released."""

import shlex
from datetime import date
from fnmatch import fnmatchcase
from pathlib import Path

from bench_pipeline import limits
from bench_pipeline.bundles.audit import audited_bundle, require_sound
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.config.publication import Publication
from bench_pipeline.config.releases import PublishSettings, spdx_id
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.findings.worthiness import PUBLISH
from bench_pipeline.manuscript.folder import MARKDOWN, PACKAGE, RECORD, read_record, settings_digest
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.bundling import night_bundles
from bench_pipeline.project import Project
from bench_pipeline.recompute.folder import sha256
from bench_pipeline.releases.release import Files, Release

REPORT_FILES, REPORT_FIGURES = (RECORD, MARKDOWN, PACKAGE), "figures/figure-*.svg"


def night_release(project: Project, day: date | None, report: Path | None = None) -> Release:
    return _release(require_sound(night_bundles(project, day, None).public), project, report)


def bundle_release(folder: Path, project: Project | None, report: Path | None = None) -> Release:
    bundle = audited_bundle(folder)
    if bundle.manifest["kind"] != "public":
        raise InputError(
            f"{folder} is a private bundle, which is never released. Name the public one."
        )
    release = _release(bundle, project, report)
    if project:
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
    files, objection = _report(report, bundle, project) if report else ({}, None)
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


def _report(folder: Path, bundle: Bundle, project: Project | None) -> tuple[Files, str | None]:
    """The gate's decision holds only for the files and the settings that it was given."""
    fix = "Name a folder that `bench-pipeline report` wrote."
    if absent := [name for name in REPORT_FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} has no {abbreviated(absent)}. {fix}")
    figures = sorted(path.relative_to(folder).as_posix() for path in folder.glob(REPORT_FIGURES))
    paths = [folder / name for name in (*REPORT_FILES, *figures)]
    limits.REPORT.check(sum(path.stat().st_size for path in paths), folder)
    record, day = read_record(folder), str(bundle.manifest.run_date)
    if not record.keys() >= {"bundle_digest", "settings_digest", "decision"}:
        raise InputError.at(folder / RECORD, None, f"it is not a report's record. {fix}")
    again = f"Run `bench-pipeline report --date {day} --out {shlex.quote(str(folder))}`."
    if (described := record["bundle_digest"]) != bundle.digest:
        raise InputError(
            f"the report in {folder} is of bundle {str(described)[:12]}, and this release is of "
            f"{bundle.digest[:12]}. {again}"
        )
    names = [*REPORT_FILES, *(name for name in figures if name in record["files"])]
    files = {name: (folder / name).read_bytes() for name in names}
    changed = [
        name
        for name, listed in record["files"].items()
        if (name in files or fnmatchcase(name, REPORT_FIGURES))
        and sha256(files.get(name, b"")) != listed
    ]
    if project and record["settings_digest"] != settings_digest(project.config, day):
        changed.append("[publication] or [report] in bench.toml")
    if changed:
        raise InputError(
            f"{abbreviated(changed)} changed after the gate saw the report in {folder}. {again}"
        )
    return files, None if record["decision"] == PUBLISH else str(record["decision"])
