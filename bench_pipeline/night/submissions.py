"""Checking a submitted entry against the policy, with the variants that are logged or graded."""

from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import SubmissionPolicy
from bench_pipeline.night.binding import graded_variants, stored_log
from bench_pipeline.project import Project
from bench_pipeline.registry.submissions import (
    is_registered,
    read_submission,
    require_policy,
    without_unreadable,
)
from bench_pipeline.warehouse.opening import open_warehouse


def check_submission(project: Project, path: Path) -> Entry:
    policy = project.config.submissions or SubmissionPolicy()
    entry = read_submission(project, path, policy)
    _require_policy(project, entry, policy)
    return entry


def require_admitted(project: Project, entry: Entry) -> None:
    """Before an entry is run, or a merged file could be a way to try variants past the limit."""
    policy = project.config.submissions
    if entry.submitted_by and policy and not is_registered(project, entry, stored_log(project)):
        _require_policy(project, entry, policy)


def _require_policy(project: Project, entry: Entry, policy: SubmissionPolicy) -> None:
    graded = graded_variants(open_warehouse(project))
    require_policy(without_unreadable(project), entry, policy, stored_log(project), graded)
