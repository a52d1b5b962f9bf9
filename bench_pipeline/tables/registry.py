"""The tables of registration."""

from datetime import date
from typing import Annotated, Literal

from bench_pipeline.tables.columns import (
    AnswersDigest,
    ConfigDigest,
    ProblemId,
    RunDate,
    SuiteId,
)
from bench_pipeline.tables.schema import Row, Table


class LogRecordRow(Row):
    """A copy of a registration record's digest, which shows if the log is truncated."""

    record_id: Annotated[str, "SHA-256 of the record."]
    sequence: Annotated[int, "Its place in the log, from 0."]
    kind: Annotated[Literal["registration", "withdrawal"], "registration or withdrawal."]
    signed_at: Annotated[str, "When it was signed, in UTC, by the signer's own clock."]


class RegistrationRow(Row):
    """An entry on a suite that was registered, or scored, as of a night."""

    run_date: RunDate
    suite: SuiteId
    entry: Annotated[str, "Its id, with @ and a digest if another entry has the id now."]
    model: Annotated[str, "The model that the entry names."]
    config_digest: ConfigDigest
    answers_digest: AnswersDigest
    status: Annotated[
        Literal["registered", "withdrawn", "exploratory"],
        "registered, withdrawn, or exploratory if it is not registered.",
    ]
    is_run: Annotated[bool, "Whether the night's scoreboard has it."]
    is_late: Annotated[bool | None, "It was registered after it had results."]
    registered_at: Annotated[str | None, "When it was first registered, by the signer's own clock."]
    withdrawn_reason: Annotated[str | None, "Why it was withdrawn."]
    conflict_of_interest: Annotated[str | None, "As the entry declares it."]
    submitted_by: Annotated[str | None, "The outside party that sent the entry."]
    last_run_date: Annotated[date | None, "Its latest night when the log was last signed."]
    last_pass_at_1: Annotated[float | None, "Its score on that night, which the log keeps."]
    n_variants: Annotated[int, "Variants of its model that were ever graded on the suite."]
    n_unregistered: Annotated[int, "Unregistered variants of any model graded on the suite."]
    log_head: Annotated[str | None, "The last record of the log when the night was scored."]
    departures: Annotated[
        list[str] | None,
        "How the night differs from its registration. Any difference makes it exploratory.",
    ]


class OpeningRow(Row):
    """A version of a retired problem, with the salt that opens its commitment."""

    commitment: Annotated[str, "SHA-256 of the salt, then the content's SHA-256, both in hex."]
    suite: SuiteId
    problem_id: ProblemId
    opened_on: Annotated[date, "The first night that published it."]
    salt: Annotated[str, "The salt of this version of the problem."]
    content: Annotated[str, "The problem as canonical JSON."]


LOG_RECORDS = Table("log_records", LogRecordRow, stored_by="key", is_internal=True)
REGISTRATIONS = Table("registrations", RegistrationRow, stored_by="night")
OPENINGS = Table("openings", OpeningRow, stored_by="key")
