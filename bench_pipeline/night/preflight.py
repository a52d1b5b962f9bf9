"""Finds bad input before any work or spend."""

from collections.abc import Sequence

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.project import Project
from bench_pipeline.verification.backends import working_backend


def check_inputs(project: Project, entries: Sequence[Entry]) -> None:
    """Read every file that a run of these entries would, and start each language's sandbox."""
    suites = {suite.id: project.problems(suite) for suite in project.config.suites}
    for suite in project.config.suites:
        suite_examples(suite, suites[suite.id])
    for entry in entries:
        check_entry(project, entry)
        for suite in project.config.suites_of(entry) if entry.is_recorded else ():
            recording_for(project, entry, suite, suites[suite.id])
    # Every entry is scored, and its files are part of what it is. This reads all of a mount, so
    # it follows the check that refuses one as wide as a home folder.
    for entry in project.config.entries:
        config_digest(entry)
    languages = [project.language_of(name, each[0].language) for name, each in suites.items()]
    for language in {(each.id, each.pins): each for each in languages}.values():
        working_backend(language, project.config.sandbox)[1].close()
