"""The tables of registration."""

from bench_pipeline.warehouse.schema import (
    ANSWERS_DIGEST,
    BOOLEAN,
    CONFIG_DIGEST,
    DATE,
    ENTRY,
    PROBLEM_ID,
    REAL,
    RUN_DATE,
    SUITE,
    TEXT,
    WHOLE,
    Column,
    TableSpec,
)

LOG_RECORDS = TableSpec(
    "log_records",
    "A record of the registration log that this warehouse has seen, so that none can be cut off.",
    [
        Column("record_id", TEXT, "SHA-256 of the record."),
        Column("sequence", WHOLE, "Its place in the log, from 0."),
        Column("kind", TEXT, "registration or withdrawal."),
        Column("signed_at", TEXT, "When it was signed, in UTC, by the signer's own clock."),
    ],
)

REGISTRATIONS = TableSpec(
    "registrations",
    "An entry on a suite that was registered, or scored, as of a night.",
    [
        RUN_DATE,
        SUITE,
        ENTRY._replace(comment="Its id, with @ and a digest if another entry has the id now."),
        Column("model", TEXT, "The model that the entry names."),
        CONFIG_DIGEST,
        ANSWERS_DIGEST,
        Column("status", TEXT, "registered, withdrawn, or exploratory if it is not registered."),
        Column("is_run", BOOLEAN, "Whether the night's scoreboard has it."),
        Column("is_late", BOOLEAN, "It was registered after it had results."),
        Column("registered_at", TEXT, "When it was first registered, by the signer's own clock."),
        Column("withdrawn_reason", TEXT, "Why it was withdrawn."),
        Column("conflict_of_interest", TEXT, "As the entry declares it."),
        Column("submitted_by", TEXT, "The outside party that sent the entry."),
        Column("last_run_date", DATE, "Its latest night when the log was last signed."),
        Column("last_pass_at_1", REAL, "Its score on that night, which the log keeps."),
        Column("n_variants", WHOLE, "Variants of its model that were ever graded on the suite."),
        Column("n_unregistered", WHOLE, "Unregistered variants of any model graded on the suite."),
        Column("log_head", TEXT, "The last record of the log when the night was scored."),
    ],
)

OPENINGS = TableSpec(
    "openings",
    "A version of a retired problem, with the salt that opens its commitment.",
    [
        Column("commitment", TEXT, "SHA-256 of the salt, then the content's SHA-256, both in hex."),
        SUITE,
        PROBLEM_ID,
        Column("opened_on", DATE, "The first night that published it."),
        Column("salt", TEXT, "Of this version alone."),
        Column("content", TEXT, "The problem as canonical JSON."),
    ],
)
