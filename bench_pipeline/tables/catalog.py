"""Every table, by name."""

from typing import Any

from bench_pipeline.tables import (
    corpus,
    findings,
    generation,
    public,
    registry,
    releases,
    revisions,
    routing,
    scoring,
    verification,
)
from bench_pipeline.tables.schema import Table

TABLES: dict[str, Table[Any]] = {
    table.name: table
    for part in (
        corpus,
        generation,
        verification,
        scoring,
        registry,
        public,
        revisions,
        findings,
        releases,
        routing,
    )
    for table in vars(part).values()
    if isinstance(table, Table)
}
