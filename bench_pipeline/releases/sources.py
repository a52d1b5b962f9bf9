"""A release's settings and report, which are refused unless they are fit to go with its bundle."""

import shlex
from fnmatch import fnmatchcase
from pathlib import Path

from bench_pipeline import limits
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.config.publication import Publication
from bench_pipeline.config.releases import PublishSettings, spdx_id
from bench_pipeline.digests import bytes_digest
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.findings.worthiness import PUBLISH
from bench_pipeline.manuscript.folder import MARKDOWN, PACKAGE, RECORD, read_record, settings_digest
from bench_pipeline.project import Project
from bench_pipeline.releases.release import Files, Release

REPORT_FILES, REPORT_FIGURES = (RECORD, MARKDOWN, PACKAGE), "figures/figure-*.svg"


def release_of(bundle: Bundle, project: Project | None, report: Path | None) -> Release:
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
    """A report's decision holds only for the files and the settings that it was given."""
    fix = "Name a folder that `bench-pipeline report` wrote."
    if absent := [name for name in REPORT_FILES if not (folder / name).is_file()]:
        raise InputError(f"{folder} has no {abbreviated(absent)}. {fix}")
    figures = sorted(path.relative_to(folder).as_posix() for path in folder.glob(REPORT_FIGURES))
    paths = [folder / name for name in (*REPORT_FILES, *figures)]
    limits.REPORT.check(sum(path.stat().st_size for path in paths), folder)
    record, day = read_record(folder), bundle.manifest.run_date
    if not (record and record.bundle_digest and record.settings_digest and record.decision):
        raise InputError.at(folder / RECORD, None, f"it is not a report's record. {fix}")
    again = f"Run `bench-pipeline report --date {day} --out {shlex.quote(str(folder))}`."
    if record.bundle_digest != bundle.digest:
        raise InputError(
            f"the report in {folder} is of bundle {record.bundle_digest[:12]}, and this release "
            f"is of {bundle.digest[:12]}. {again}"
        )
    names = [*REPORT_FILES, *(name for name in figures if name in record.files)]
    files = {name: (folder / name).read_bytes() for name in names}
    changed = [
        name
        for name, listed in record.files.items()
        if (name in files or fnmatchcase(name, REPORT_FIGURES))
        and bytes_digest(files.get(name, b"")) != listed
    ]
    if project and record.settings_digest != settings_digest(project.config, str(day)):
        changed.append("[publication] or [report] in bench.toml")
    if changed:
        raise InputError(
            f"{abbreviated(changed)} changed after the report in {folder} was checked. {again}"
        )
    return files, None if record.decision == PUBLISH else record.decision
