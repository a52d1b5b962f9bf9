"""The tables of releases."""

from bench_pipeline.warehouse.schema import RUN_DATE, TEXT, Column, TableSpec

RECEIPTS = TableSpec(
    "receipts",
    "A step of an upload, as the service answered it. An interrupted upload resumes from these.",
    [
        Column("receipt_id", TEXT, "SHA-256 of the other columns."),
        Column("recorded_at", TEXT, "When it was written, in UTC."),
        RUN_DATE._replace(comment="The night that was released."),
        Column("version", TEXT, "The release: its night, and a digest of what it holds."),
        Column("bundle_digest", TEXT, "The digest of its public bundle."),
        Column("target", TEXT, "huggingface, zenodo, software-heritage or every-eval-ever."),
        Column("service", TEXT, "The address that it was sent to."),
        Column(
            "state",
            TEXT,
            "asking (written before a request that must not be made twice), failed, draft, "
            "pending (the service or its maintainers have yet to act) or published.",
        ),
        Column("remote_id", TEXT, "The repository, deposit, save request or pull request."),
        Column("identifier", TEXT, "The commit, DOI or SWHID; null until there is one."),
        Column("concept_doi", TEXT, "The DOI that covers every version of a Zenodo record."),
        Column("url", TEXT, "Where to see it."),
    ],
)
