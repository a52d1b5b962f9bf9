"""The tables of the corpus snapshot."""

from datetime import date
from typing import Annotated

from bench_pipeline.tables.columns import (
    ProblemDigest,
    ProblemId,
    RunDate,
    SuiteId,
)
from bench_pipeline.tables.schema import Row, Table


class ProblemRow(Row):
    """A problem in a night's snapshot."""

    run_date: RunDate
    suite: SuiteId
    problem_id: ProblemId
    language: Annotated[str, "The language of its answers."]
    split: Annotated[str | None, "train or held_out; null if the suite is not split."]
    repository: Annotated[str | None, "OWNER/NAME, for a task from a repository's history."]
    problem_group: Annotated[str | None, "Its group of similar problems; null if it has none."]
    retired_on: Annotated[
        date | None, "The day it went from held_out to train; null if it did not."
    ]
    frozen_splits: Annotated[list[str], "The frozen named splits that hold it."]
    is_regression: Annotated[bool, "Its failures were inspected, so held-out scores exclude it."]
    added_at: Annotated[date | None, "The day it was written or released; null if unknown."]
    title: Annotated[str | None, "A short name."]
    difficulty: Annotated[str | None, "The tier that its author gave it."]
    tags: Annotated[list[str], "Its topics."]
    provenance: Annotated[str | None, "Who or what wrote it."]
    problem_digest: ProblemDigest
    snapshot_digest: Annotated[str, "SHA-256 of the suite's problem digests that night."]
    problem_set_hash: Annotated[str | None, "For humaneval-vox, upstream's hash of the suite."]


class ProblemVersionRow(Row):
    """A distinct version of a problem, stored once however many nights use it."""

    problem_digest: ProblemDigest
    content: Annotated[str, "The problem as JSON, with its hidden tests and its reference."]


class ErratumRow(Row):
    """A correction or dispute that a night's snapshot of a problem carries."""

    run_date: RunDate
    suite: SuiteId
    problem_id: ProblemId
    version: Annotated[int, "The problem's new version. Version 1, the original, has no row."]
    kind: Annotated[str, "corrected, or disputed, which leaves the problem unscored."]
    noted_on: Annotated[date, "The day it was recorded."]
    reason: Annotated[str | None, "What was wrong. It is private if the problem is held out."]


PROBLEMS = Table("problems", ProblemRow, stored_by="night")
PROBLEM_VERSIONS = Table("problem_versions", ProblemVersionRow, stored_by="key")
ERRATA = Table("errata", ErratumRow, stored_by="night")
