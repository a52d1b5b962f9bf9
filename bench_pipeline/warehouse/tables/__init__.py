"""Every table, declared once: a module for each stage of the pipeline."""

from bench_pipeline.warehouse.schema import TableSpec
from bench_pipeline.warehouse.tables import (
    corpus,
    evidence,
    findings,
    generation,
    releases,
    routing,
    scoring,
    verification,
)

TABLES = {
    table.name: table
    for stage in (corpus, generation, verification, scoring, evidence, findings, releases, routing)
    for table in vars(stage).values()
    if isinstance(table, TableSpec)
}
