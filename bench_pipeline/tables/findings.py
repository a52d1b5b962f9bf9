"""The tables of findings."""

from datetime import date, datetime
from typing import Annotated, Literal

from bench_pipeline.tables.columns import (
    ConfigDigest,
    EntryId,
    RunDate,
    SuiteId,
)
from bench_pipeline.tables.schema import Row, Table

Kind = Literal[
    "change",
    "separation",
    "base_separation",
    "broken_control",
    "build_disagreement",
    "contamination_cliff",
    "new_failure_class",
]


class EvidenceLink(Row):
    """The rows of one table, night and entry that a finding rests on."""

    table: str
    run_date: date
    entry: str | None
    digest: str


class FindingRow(Row):
    """A finding, as it was first detected. Append-only."""

    finding_id: Annotated[str, "SHA-256 of its subject, its state and its night."]
    run_date: RunDate
    suite: SuiteId
    kind: Annotated[
        Kind,
        "change, separation, base_separation, broken_control, build_disagreement, "
        "contamination_cliff or new_failure_class.",
    ]
    about: Annotated[Literal["models", "infrastructure"], "models or infrastructure."]
    entries: Annotated[list[str], "Those involved; in a separation, the better is first."]
    config_digests: Annotated[list[str | None], "Each of those entries' config_digest."]
    base_entry: Annotated[str | None, "In a base_separation, the one that is the other's base."]
    summary: Annotated[str, "One sentence. It names and quotes no held-out problem."]
    nights: Annotated[list[date], "The run dates whose rows it is based on, in order."]
    problem_ids: Annotated[list[str], "The problems that it is based on, held-out ones too."]
    n_problems: Annotated[int, "How many those are."]
    n_held_out: Annotated[int, "Of those, the ones that were held out that night."]
    n_post_cutoff: Annotated[
        int | None,
        "Of those, the ones added after every entry's cutoff; null if a cutoff is unknown.",
    ]
    delta: Annotated[
        float | None, "In pass@1: later minus earlier, or the first entry minus the second."
    ]
    ci_low: Annotated[float | None, "The low end of delta's 95% interval, which is not corrected."]
    ci_high: Annotated[float | None, "The high end of that interval."]
    p_value: Annotated[float | None, "Uncorrected; null for a fact that needs no test."]
    p_threshold: Annotated[float | None, "What p_value had to be under, for look and n_tests."]
    look: Annotated[
        int | None, "Which sequential test this was, from 1. Each night with new data is one."
    ]
    n_tests: Annotated[int | None, "The tests of its kind that share the error rate."]
    evidence: Annotated[
        list[EvidenceLink],
        "The suite's rows that it is based on, by table, night and entry, with their SHA-256.",
    ]
    subject: Annotated[str, "SHA-256 of what it is about, shared by later findings about it."]
    state: Annotated[str, "What became of the subject, such as fell, or the leader's name."]
    recorded_at: Annotated[datetime, "When it was first seen, in UTC."]


class AnswerSetRow(Row):
    """An entry's graded answers to a suite on a night, keyed so that reused ones can be told
    from new. Each list has an item a problem; regression problems are left out."""

    run_date: RunDate
    suite: SuiteId
    entry: EntryId
    config_digest: ConfigDigest
    set_digest: Annotated[str, "SHA-256 of the rest; the same on nights that add nothing."]
    problem_keys: Annotated[list[int], "A hash of problem_digest and grading_digest."]
    answer_keys: Annotated[list[int], "A hash of the request, or of the recorded texts."]
    n_samples: Annotated[list[int], "Graded answers."]
    n_passed: Annotated[list[int], "Graded answers that passed."]


class RegradedSetRow(Row):
    """A row of `answer_sets`, graded again after the platform, the limits or the judge changed."""

    key: Annotated[str, "SHA-256 of its set_digest and of the new problem keys."]
    problem_keys: Annotated[list[int], "As in answer_sets."]
    answer_keys: Annotated[list[int], "As in answer_sets."]
    n_samples: Annotated[list[int], "Graded answers."]
    n_passed: Annotated[list[int], "Graded answers that passed."]


class FailedNightRow(Row):
    """A night, or an entry's part in it, that failed while a webhook was set."""

    failure_id: Annotated[str, "SHA-256 of the night and the entry."]
    run_date: RunDate
    entry: Annotated[str | None, "The entry that did not finish; null if the night itself failed."]


class AnnouncementRow(Row):
    """A finding, or a failed or missed night, that the webhook has accepted."""

    announced_id: Annotated[str, "Its finding_id or failure_id, or a digest of the missed date."]
    announced_at: Annotated[datetime, "When it was accepted, in UTC."]


FINDINGS = Table("findings", FindingRow, stored_by="key")
ANSWER_SETS = Table("answer_sets", AnswerSetRow, stored_by="derived", is_internal=True)
REGRADED_SETS = Table("regraded_sets", RegradedSetRow, stored_by="key", is_internal=True)
FAILED_NIGHTS = Table("failed_nights", FailedNightRow, stored_by="key", is_internal=True)
ANNOUNCEMENTS = Table("announcements", AnnouncementRow, stored_by="key", is_internal=True)
