"""How a table is declared. Its Arrow schema, comments and reference page all come from its row."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from functools import cached_property
from types import NoneType, UnionType
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Literal,
    NamedTuple,
    Self,
    TypeVar,
    Union,
    dataclass_transform,
    get_args,
    get_origin,
    get_type_hints,
)

if TYPE_CHECKING:  # `grade` uses rows, and does without Arrow
    import pyarrow as pa

FORMAT_VERSION = 2


# For each kind of row, its fields that are lists of rows.
_NESTED: dict[type, dict[str, type["Row"]]] = {}


class Column(NamedTuple):
    name: str
    type: Any
    comment: str


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Row:
    """A frozen dataclass. Each field is `Annotated[type, comment]`, and none has a default, so
    that a column cannot be left unknown by being forgotten."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True, kw_only=True)(cls)
        _NESTED[cls] = _lists_of_rows(cls)

    @classmethod
    def of(cls, cells: Mapping[str, Any]) -> Self:
        """The reverse of `cells`."""
        nested = {
            name: [*map(row_type.of, cells[name])]
            for name, row_type in _NESTED[cls].items()
            if cells[name]
        }
        return cls(**{**cells, **nested})

    def cells(self) -> dict[str, Any]:
        """Plain values by column, for where a row leaves Python: Arrow, JSON and CSV."""
        cells = dict(vars(self))
        for name in _NESTED[type(self)]:
            cells[name] = cells[name] and [each.cells() for each in cells[name]]
        return cells


R = TypeVar("R", bound=Row)


@dataclass(frozen=True, eq=False)
class Table(Generic[R]):
    name: str
    row_type: type[R]
    # night, entry: a file for each night, or for each of its entries, sealed in its revisions.
    # key: rows that are only ever added to, and are found by their first column.
    # derived: a file for each night, made from its current revision.
    # log: a file for each night and entry, made from a log. chain: made from the manifests.
    stored_by: Literal["night", "entry", "key", "derived", "log", "chain"]
    # Bookkeeping, whose columns a later release may change.
    is_internal: bool = False

    @property
    def is_sealed(self) -> bool:
        return self.stored_by in ("night", "entry")

    @property
    def comment(self) -> str:
        return " ".join(str(self.row_type.__doc__).split())

    @cached_property
    def columns(self) -> list[Column]:
        return columns_of(self.row_type)

    @cached_property
    def schema(self) -> "pa.Schema":
        import pyarrow as pa

        return pa.schema(
            [pa.field(name, kind, metadata={"comment": text}) for name, kind, text in self.columns],
            metadata={"comment": self.comment, "format_version": str(FORMAT_VERSION)},
        )

    def to_arrow(self, rows: Iterable[R]) -> "pa.Table":
        import pyarrow as pa

        return pa.Table.from_pylist([row.cells() for row in rows], self.schema)

    def from_arrow(self, data: "pa.Table") -> list[R]:
        return [*map(self.row_type.of, data.to_pylist())]


def columns_of(row_type: type[Row]) -> list[Column]:
    columns = []
    for name, hint in get_type_hints(row_type, include_extras=True).items():
        kind, comment = get_args(hint) if get_origin(hint) is Annotated else (hint, "")
        columns.append(Column(name, _arrow_type(kind), comment))
    return columns


def _arrow_type(hint: Any) -> Any:
    import pyarrow as pa

    hint = _without_none(hint)
    if get_origin(hint) is Literal:
        return pa.string()
    if get_origin(hint) is list:
        return pa.list_(_arrow_type(*get_args(hint)))
    if issubclass(hint, Row):
        return pa.struct([(each.name, each.type) for each in columns_of(hint)])
    plain = {
        str: pa.string(),
        int: pa.int64(),
        float: pa.float64(),
        bool: pa.bool_(),
        date: pa.date32(),
        datetime: pa.timestamp("ms"),
    }
    return plain[hint]


def _without_none(hint: Any) -> Any:
    if get_origin(hint) not in (Union, UnionType):
        return hint
    (kind,) = (each for each in get_args(hint) if each is not NoneType)
    return kind


def _lists_of_rows(row_type: type[Row]) -> dict[str, type[Row]]:
    hints = {name: _without_none(hint) for name, hint in get_type_hints(row_type).items()}
    items = {name: get_args(hint)[0] for name, hint in hints.items() if get_origin(hint) is list}
    return {
        name: item
        for name, item in items.items()
        if isinstance(item, type) and issubclass(item, Row)
    }
