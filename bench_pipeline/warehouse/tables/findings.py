"""The tables of findings."""

import pyarrow as pa

from bench_pipeline.warehouse.schema import (
    CONFIG_DIGEST,
    DATE,
    ENTRY,
    REAL,
    RUN_DATE,
    SUITE,
    TEXT,
    WHOLE,
    Column,
    TableSpec,
)

FINDINGS = TableSpec(
    "findings",
    "A piece of news, as it was first seen. Only ever added to.",
    [
        Column("finding_id", TEXT, "SHA-256 of its subject, its state and its night."),
        RUN_DATE,
        SUITE,
        Column(
            "kind",
            TEXT,
            "change, separation, base_separation, broken_control, build_disagreement, "
            "contamination_cliff or new_failure_class.",
        ),
        Column("about", TEXT, "models or infrastructure."),
        Column("entries", pa.list_(TEXT), "Those involved; in a separation, the better is first."),
        Column("config_digests", pa.list_(TEXT), "Each of those entries' config_digest."),
        Column("base_entry", TEXT, "In a base_separation, the one that is the other's base."),
        Column("summary", TEXT, "One sentence. It names and quotes no held-out problem."),
        Column("nights", pa.list_(DATE), "The run dates whose rows it rests on, in order."),
        Column("problem_ids", pa.list_(TEXT), "The problems that it rests on, held-out ones too."),
        Column("n_problems", WHOLE, "How many those are."),
        Column("n_held_out", WHOLE, "Of those, the ones that were held out that night."),
        Column(
            "n_post_cutoff",
            WHOLE,
            "Of those, the ones added after every entry's cutoff; null if a cutoff is unknown.",
        ),
        Column("delta", REAL, "In pass@1: later less earlier, or the first entry less the second."),
        Column("ci_low", REAL, "The low end of delta's 95% interval, which is not corrected."),
        Column("ci_high", REAL, "The high end of that interval."),
        Column("p_value", REAL, "Uncorrected; null for a fact that needs no test."),
        Column("p_threshold", REAL, "What p_value had to be under, for look and n_tests."),
        Column("look", WHOLE, "Which look at new data this was, from 1."),
        Column("n_tests", WHOLE, "The tests of its kind that share the error rate."),
        Column(
            "evidence",
            pa.list_(
                pa.struct([("table", TEXT), ("run_date", DATE), ("entry", TEXT), ("digest", TEXT)])
            ),
            "The suite's rows that it rests on, by table, night and entry, with their SHA-256.",
        ),
        Column("subject", TEXT, "SHA-256 of what it is about, which its sequels share."),
        Column("state", TEXT, "What became of the subject, such as fell, or the leader's name."),
        Column("recorded_at", pa.timestamp("ms"), "When it was first seen, in UTC."),
    ],
)

ANSWER_SETS = TableSpec(
    "answer_sets",
    "An entry's graded answers to a suite on a night, keyed so that reused ones can be told from "
    "new. Each list has an item a problem; regression problems are left out.",
    [
        RUN_DATE,
        SUITE,
        ENTRY,
        CONFIG_DIGEST,
        Column("set_digest", TEXT, "SHA-256 of the rest; the same on nights that add nothing."),
        Column("problem_keys", pa.list_(WHOLE), "A hash of problem_digest and grading_digest."),
        Column("answer_keys", pa.list_(WHOLE), "A hash of the request, or of the recorded texts."),
        Column("n_samples", pa.list_(WHOLE), "Graded answers."),
        Column("n_passed", pa.list_(WHOLE), "Graded answers that passed."),
    ],
)

FAILED_NIGHTS = TableSpec(
    "failed_nights",
    "A night, or an entry's part in it, that failed while a webhook was set.",
    [
        Column("failure_id", TEXT, "SHA-256 of the night and the entry."),
        RUN_DATE,
        Column("entry", TEXT, "The entry that did not finish; null if the night itself failed."),
    ],
)

ANNOUNCEMENTS = TableSpec(
    "announcements",
    "A finding or a failed night that the webhook has accepted.",
    [
        Column("announced_id", TEXT, "Its finding_id or failure_id."),
        Column("announced_at", pa.timestamp("ms"), "When it was accepted, in UTC."),
    ],
)
