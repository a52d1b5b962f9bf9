"""Links from a finding to the rows that it rests on."""

from collections.abc import Iterable, Sequence
from datetime import date

from bench_pipeline.digests import canonical, digest
from bench_pipeline.findings.answer_sets import AnswerSet
from bench_pipeline.tables.findings import ANSWER_SETS, AnswerSetRow, EvidenceLink
from bench_pipeline.tables.schema import R, Row, Table


def link(table: Table[R], day: date, entry: str | None, rows: Iterable[R]) -> EvidenceLink:
    """`rows` are all of the table's for the suite, the night and the entry."""
    return EvidenceLink(table=table.name, run_date=day, entry=entry, digest=rows_digest([*rows]))


def set_links(entry: str, sets: Iterable[AnswerSet]) -> list[EvidenceLink]:
    table = ANSWER_SETS.name
    return [
        EvidenceLink(table=table, run_date=each.run_date, entry=entry, digest=each.set_digest)
        for each in sets
    ]


def rows_digest(rows: Sequence[Row]) -> str:
    """SHA-256 of the rows as sorted, canonical JSON; for `answer_sets`, the row's own digest.

    Null cells are left out, so that a column added later changes no digest.
    """
    if rows and isinstance(rows[0], AnswerSetRow):
        return rows[0].set_digest
    filled = [{name: cell for name, cell in r.cells().items() if cell is not None} for r in rows]
    return digest(sorted(filled, key=canonical))
