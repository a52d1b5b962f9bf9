"""The parts of the submission policy that need the suites, the log or the warehouse."""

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
from bench_pipeline.evidence.entries import Variant, graded_variants, registered_entries
from bench_pipeline.evidence.log import read_log
from bench_pipeline.files import read_toml
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.nightly import recording_for
from bench_pipeline.generation.recorded import Recording
from bench_pipeline.project import Project


def check_submission(project: Project, path: Path) -> Entry:
    """The file may be in the project's folder of submissions already, or anywhere else."""
    policy = project.config.submissions or SubmissionPolicy()
    merged = submission_files(project.root) if project.config.submissions else []
    own = read_toml(Submission, path).id if path.resolve() in merged else None
    others = [entry for entry in project.config.entries if entry.id != own]
    entry = submitted_entry(path, policy, [suite.id for suite in project.config.suites], others)
    require_policy(project, entry, policy)
    return entry


def require_policy(project: Project, entry: Entry, policy: SubmissionPolicy) -> None:
    if entry.training_cutoff and entry.training_cutoff > project.run_date(None):
        raise InputError(f"{entry.id}: its cutoff, {entry.training_cutoff}, has not come yet.")
    for suite in project.config.suites_of(entry):
        variant, recording = _variant(project, entry, suite)
        if recording:
            _require_whole(recording, policy)
        if len(earlier := _related(project, entry, suite) - {variant}) >= policy.max_variants:
            raise InputError(
                f"{entry.id}: {suite.id} has {counted(len(earlier), 'other variant')} of this "
                f"model or from {entry.submitted_by}, and the policy allows {policy.max_variants} "
                "in all. Withdrawn and unregistered ones count."
            )


def _variant(project: Project, entry: Entry, suite: Suite) -> tuple[Variant, Recording | None]:
    if not entry.is_recorded:
        return Variant(suite.id, config_digest(entry), None), None
    recording = recording_for(project, entry, suite, project.problems(suite))
    return Variant(suite.id, config_digest(entry), recording.digest), recording


def _require_whole(recording: Recording, policy: SubmissionPolicy) -> None:
    if missing := recording.missing:
        fault = f"it has no answer for {counted(len(missing), 'problem')}"
        raise InputError.at(recording.path, None, f"{fault}: {abbreviated(missing)}.")
    counts = Counter(answer.problem_id for answer in recording.answers).values()
    if min(counts) != max(counts) or max(counts) > policy.max_samples:
        fault = f"problems have {min(counts)} to {max(counts)} samples each."
        fix = f"Give each the same number, and at most {policy.max_samples}."
        raise InputError.at(recording.path, None, f"{fault} {fix}")


def _related(project: Project, entry: Entry, suite: Suite) -> set[Variant]:
    family = model_family(entry.model)

    def is_related(model: str, submitter: str | None) -> bool:
        is_same_party = str(submitter).casefold() == str(entry.submitted_by).casefold()
        return is_same_party or model_family(model) == family

    found = {each for each, other in graded_variants(project.warehouse).items() if other == family}
    for (_, each), row in registered_entries(read_log(project)).items():
        if is_related(row["model"], row["submitted_by"]):
            found.add(each)
    for other in project.config.entries:
        if is_related(other.model, other.submitted_by) and suite in project.config.suites_of(other):
            found.add(_variant(project, other, suite)[0])
    return {each for each in found if each.suite == suite.id}
