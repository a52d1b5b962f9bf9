"""The native type that holds some recorded values."""

import ast
from collections.abc import Sequence
from typing import Any

from bench_pipeline.authoring.recording import Foreign
from bench_pipeline.corpus.signatures import Type, parse_signature

_PLURALS = {
    "bool": "booleans",
    "int": "numbers",
    "float": "numbers",
    "str": "strings",
    "list": "lists",
    "dict": "dictionaries",
}


def plain(value: Any) -> Any:
    """With lists for tuples and sets."""
    if isinstance(value, list | tuple):
        return [plain(each) for each in value]
    if isinstance(value, dict):
        return {key: plain(each) for key, each in value.items()}
    return value


def items_of(values: Sequence[Any]) -> list[Any]:
    """What those of them that are containers hold."""
    containers = (each for each in values if isinstance(each, list | tuple | dict))
    return [item for e in containers for item in (e.values() if isinstance(e, dict) else e)]


def inferred(values: Sequence[Any], further: Sequence[Any], declared: Type | None) -> Type:
    """The declared type if it holds them all. Raises ValueError with what no type holds.

    `further` values need not fit. They only say what belongs in lists that are always empty.
    """
    if declared and all(fits(each, declared) for each in values):
        return declared
    if foreign := [each for each in values if isinstance(each, Foreign)]:
        raise ValueError(f"holds {foreign[0].description}")
    kinds = {_kind(each) for each in values if each is not None}
    if not kinds:
        known = (_kind(e) for e in further if e is not None and not isinstance(e, Foreign))
        kinds = {next(known, "int")}
    if len(names := sorted({_PLURALS[each] for each in kinds})) > 1:
        raise ValueError(f"mixes {', '.join(names[:-1])} and {names[-1]}")
    kind = Type("float" if len(kinds) > 1 else kinds.pop())
    if kind.kind in ("list", "dict"):
        kind = Type(kind.kind, inferred(items_of(values), items_of(further), None))
    return Type("optional", kind) if any(each is None for each in values) else kind


def widened(kind: Type, further: Sequence[Any], least_share: float) -> Type:
    """With floats for its integers, if over that share of the further values need them."""
    wider = _with_floats(kind)
    n_gained = sum(fits(each, wider) and not fits(each, kind) for each in further)
    return wider if n_gained > least_share * len(further) else kind


def _with_floats(kind: Type) -> Type:
    if kind.item:
        return Type(kind.kind, _with_floats(kind.item))
    return Type("float") if kind.kind == "int" else kind


def fits(value: Any, kind: Type) -> bool:
    try:
        kind.coerce(plain(value))
    except (ValueError, AttributeError):  # the latter for a key that is not a string
        return False
    return True


def holds_floats(kind: Type) -> bool:
    return holds_floats(kind.item) if kind.item else kind.kind == "float"


def annotated(annotation: ast.expr | None) -> Type | None:
    try:
        text = ast.unparse(annotation) if annotation else ""
        return parse_signature(f"f() -> {text}").returns
    except ValueError:
        return None


def _kind(value: Any) -> str:
    return "list" if isinstance(value, list | tuple) else type(value).__name__
