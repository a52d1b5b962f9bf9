from datetime import date
from typing import Annotated

import pyarrow as pa
import pytest

from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.columns import FlagRow
from bench_pipeline.tables.schema import Row, Table


class NoteRow(Row):
    """A note."""

    written_on: Annotated[date, "When."]
    n_words: Annotated[int | None, "How long; null if unknown."]
    flags: Annotated[list[FlagRow] | None, "What is odd."]


NOTES = Table("notes", NoteRow, stored_by="night")


def test_the_schema_and_its_comments_come_from_the_row():
    flag = pa.struct([("kind", pa.string()), ("evidence", pa.string())])
    assert NOTES.schema.types == [pa.date32(), pa.int64(), pa.list_(flag)]
    assert NOTES.schema.field("n_words").metadata == {b"comment": b"How long; null if unknown."}
    assert NOTES.comment == "A note."


@pytest.mark.parametrize("flags", [None, [], [FlagRow(kind="k", evidence="e")]])
def test_a_row_comes_back_from_arrow_as_it_was(flags):
    row = NoteRow(written_on=date(2026, 5, 3), n_words=None, flags=flags)
    assert NOTES.from_arrow(NOTES.to_arrow([row])) == [row]


def test_a_forgotten_column_is_an_error_and_not_a_null():
    with pytest.raises(TypeError, match="n_words"):
        NoteRow(written_on=date(2026, 5, 3), flags=None)


def test_no_column_has_a_default_or_lacks_a_comment():
    columns = [(table, column) for table in TABLES.values() for column in table.columns]
    assert [each for _, each in columns if not each.comment] == []
    assert [each for table, each in columns if hasattr(table.row_type, each.name)] == []
