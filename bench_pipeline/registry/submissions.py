"""The parts of the submission policy that need the suites, the log or what was graded."""

import re
from collections import Counter
from functools import cache
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import (
    SubmissionPolicy,
    model_family,
    refusal,
    submission_files,
    submitted_entries,
    submitted_entry,
)
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.generation.recorded import Recording
from bench_pipeline.project import Project
from bench_pipeline.registry.log import Log
from bench_pipeline.registry.variants import Graded, Variant, variant_of


def read_submission(project: Project, path: Path, policy: SubmissionPolicy) -> Entry:
    """The file may be in the project's folder of submissions already, or anywhere else."""
    merged = submission_files(project.root) if project.config.submissions else []
    files = [each for each in merged if each != path.parent.resolve() / path.name]
    suites, own = [suite.id for suite in project.config.suites], project.own_entries
    others = submitted_entries(files, policy, suites, own).entries
    return submitted_entry(path, policy, suites, [*own, *others])


def without_unreadable(project: Project) -> Project:
    """Without the submissions whose answers cannot be read."""
    kept, refusals, problems = [], [], cache(project.problems)
    for entry in (each for each in project.config.entries if each.id in project.submitted):
        suites = {suite: problems(suite) for suite in project.config.suites_of(entry)}
        try:
            for suite, own in suites.items():
                variant_of(project, entry, suite, own)
        except (InputError, OSError) as error:
            refusals.append(refusal(error))
        else:
            kept.append(entry)
    return project.with_submitted(kept, refusals) if refusals else project


def is_registered(project: Project, entry: Entry, log: Log) -> bool:
    registered = {Variant.of(each) for each in log.entries.values()}
    return all(
        variant_of(project, entry, suite, project.problems(suite))[0] in registered
        for suite in project.config.suites_of(entry)
    )


def require_policy(
    project: Project, entry: Entry, policy: SubmissionPolicy, log: Log, graded: Graded
) -> None:
    for suite in project.config.suites_of(entry):
        variant, recording = variant_of(project, entry, suite, project.problems(suite))
        if recording:
            _require_whole(recording, policy)
        others = _related(project, entry, suite, log, graded) - graded.distinct([variant])
        if len(others) >= policy.max_variants:
            raise InputError(
                f"{entry.id}: {suite.id} has {counted(len(others), 'other variant')} of this "
                f"model or from {entry.submitted_by}, and the policy allows {policy.max_variants} "
                "in all. Withdrawn and unregistered ones count."
            )


def _require_whole(recording: Recording, policy: SubmissionPolicy) -> None:
    if missing := recording.missing:
        fault = f"it has no answer for {counted(len(missing), 'problem')}"
        raise InputError.at(recording.path, None, f"{fault}: {abbreviated(missing)}.")
    counts = Counter(answer.problem_id for answer in recording.answers).values()
    if min(counts) != max(counts) or max(counts) > policy.max_samples:
        fault = f"problems have {min(counts)} to {max(counts)} samples each."
        fix = f"Give each the same number, and at most {policy.max_samples}."
        raise InputError.at(recording.path, None, f"{fault} {fix}")


def _related(
    project: Project, entry: Entry, suite: Suite, log: Log, graded: Graded
) -> set[Variant]:
    family = model_family(entry.model)

    def is_related(model: str, submitter: str | None) -> bool:
        names = {
            re.sub(r"[\W_]", "", str(each).casefold()) for each in (submitter, entry.submitted_by)
        }
        return len(names) == 1 or model_family(model) == family

    found = graded.of_family(suite.id, family)
    for row in log.entries.values():
        if row.suite == suite.id and is_related(row.model, row.submitted_by):
            found.add(Variant.of(row))
    for other in project.config.entries:
        if is_related(other.model, other.submitted_by) and suite in project.config.suites_of(other):
            found.add(variant_of(project, other, suite, project.problems(suite))[0])
    return graded.distinct(found)
