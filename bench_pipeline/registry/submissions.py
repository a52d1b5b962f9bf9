"""The parts of the submission policy that need the suites, the log or the warehouse."""

import re
from collections import Counter
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import (
    Submission,
    SubmissionPolicy,
    model_family,
    submission_files,
    submitted_entry,
)
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import InputError, abbreviated, counted
from bench_pipeline.files import read_toml
from bench_pipeline.generation.recorded import Recording
from bench_pipeline.project import Project
from bench_pipeline.recompute.history import logged_entries
from bench_pipeline.registry.log import read_log
from bench_pipeline.registry.variants import Graded, Variant, variant_of


def check_submission(project: Project, path: Path) -> Entry:
    """The file may be in the project's folder of submissions already, or anywhere else."""
    policy = project.config.submissions or SubmissionPolicy()
    merged = submission_files(project.root) if project.config.submissions else []
    own = read_toml(Submission, path).id if path.resolve() in merged else None
    others = [entry for entry in project.config.entries if entry.id != own]
    entry = submitted_entry(path, policy, [suite.id for suite in project.config.suites], others)
    require_policy(project, entry, policy)
    return entry


def require_admitted(project: Project, entry: Entry) -> None:
    """Before an entry is run, or a merged file could be a way to try variants past the limit."""
    if not (entry.submitted_by and project.config.submissions):
        return
    registered = {Variant.of(row) for row in logged_entries(read_log(project)).values()}
    if any(
        variant_of(project, entry, suite, project.problems(suite))[0] not in registered
        for suite in project.config.suites_of(entry)
    ):
        require_policy(project, entry, project.config.submissions)


def require_policy(project: Project, entry: Entry, policy: SubmissionPolicy) -> None:
    for suite in project.config.suites_of(entry):
        variant, recording = variant_of(project, entry, suite, project.problems(suite))
        if recording:
            _require_whole(recording, policy)
        if len(others := _related(project, entry, suite, variant)) >= policy.max_variants:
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


def _related(project: Project, entry: Entry, suite: Suite, own: Variant) -> set[Variant]:
    family, graded = model_family(entry.model), Graded.read(project.warehouse)

    def is_related(model: str, submitter: str | None) -> bool:
        names = {
            re.sub(r"[\W_]", "", str(each).casefold()) for each in (submitter, entry.submitted_by)
        }
        return len(names) == 1 or model_family(model) == family

    found = graded.of_family(suite.id, family)
    for row in logged_entries(read_log(project)).values():
        if row["suite"] == suite.id and is_related(row["model"], row["submitted_by"]):
            found.add(Variant.of(row))
    for other in project.config.entries:
        if is_related(other.model, other.submitted_by) and suite in project.config.suites_of(other):
            found.add(variant_of(project, other, suite, project.problems(suite))[0])
    return graded.distinct(found) - graded.distinct([own])
