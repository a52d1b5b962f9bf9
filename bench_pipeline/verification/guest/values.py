"""Typed plain values, as they cross from an answer to the judge.

The bytes are hostile: the answer controls the process that wrote them. Decoding builds only the
types listed here, so no method of the answer's runs where the comparison is made.
"""

import json
from collections import deque
from collections.abc import Callable, ItemsView, Iterable, Iterator, KeysView, ValuesView
from itertools import islice
from typing import Any

MAX_DEPTH = 100
MAX_ITEMS = 4_000_000

_SIMPLE = frozenset({type(None), bool, float, str})
_SMALL_INT = range(-(2**63), 2**63)
_to_json = json.JSONEncoder(ensure_ascii=False, check_circular=False, separators=(",", ":")).encode
_from_json = json.JSONDecoder().decode


class Unsendable(ValueError):
    """A value is past the bounds."""


class Malformed(ValueError):
    """The bytes are not a value within the bounds."""


class Opaque:
    """Stands for an object that is not plain data. It keeps its truth and equals nothing else."""

    def __init__(self, type_name: str, truth: bool) -> None:
        self._type_name = str(type_name)[:80]
        self._truth = bool(truth)

    def __bool__(self) -> bool:
        return self._truth

    def __repr__(self) -> str:
        return f"<{self._type_name}, not plain data>"


def encode(value: object) -> bytes:
    return _to_json(_Encoder().tagged(value, 0)).encode("utf-8", "surrogatepass")


def decode(data: bytes | bytearray) -> Any:
    try:
        return _Decoder().built(_from_json(data.decode("utf-8", "surrogatepass")), 0)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise Malformed(str(error)[:200]) from None


class _Budget:
    def __init__(self) -> None:
        self.items_left = MAX_ITEMS

    def spend(self, items: int, depth: int) -> None:
        self.items_left -= items
        if depth > MAX_DEPTH:
            raise Unsendable(f"is cyclic or nested more than {MAX_DEPTH} deep")
        if self.items_left < 0:
            raise Unsendable(f"has more than {MAX_ITEMS:,} items")


class _Encoder(_Budget):
    def tagged(self, value: Any, depth: int) -> Any:
        if type(value) in _SIMPLE:
            return value
        if isinstance(value, int):
            number = int.__int__(value)
            return number if number in _SMALL_INT else {"int": [hex(number)]}
        if isinstance(value, float):
            return float.__float__(value)
        if isinstance(value, str):
            return str.__str__(value)
        if isinstance(value, list):
            return self._each(value, depth)
        tag, parts = _parts(value)
        return {tag: self._each(parts, depth)}

    def _each(self, values: Iterable[Any], depth: int) -> list[Any]:
        items = list(islice(values, self.items_left + 1))
        self.spend(len(items), depth + 1)
        return [each if type(each) in _SIMPLE else self.tagged(each, depth + 1) for each in items]


def _parts(value: Any) -> tuple[str, Iterable[Any]]:
    if isinstance(value, dict):
        return "dict", (part for pair in value.items() for part in pair)
    for kind in (tuple, set, frozenset, deque):
        if isinstance(value, kind):
            return kind.__name__, value
    if isinstance(value, bytes | bytearray):
        return "bytes" if isinstance(value, bytes) else "bytearray", [bytes(value).hex()]
    if isinstance(value, complex):
        return "complex", [value.real, value.imag]
    if isinstance(value, range):
        return "range", [value.start, value.stop, value.step]
    if isinstance(value, KeysView):
        return "keys", value
    if isinstance(value, Iterator | ValuesView | ItemsView):
        return "iterator", value
    # By name, so that these two modules are imported only where an answer uses them.
    names = {f"{kind.__module__}.{kind.__name__}" for kind in type(value).__mro__}
    if "decimal.Decimal" in names:
        return "decimal", [str(value)]
    if "fractions.Fraction" in names:
        return "fraction", [value.numerator, value.denominator]
    return "opaque", [type(value).__name__, bool(value)]


def _decimal(parts: list[Any]) -> object:
    from decimal import Decimal

    return Decimal(str(parts[0]))


def _fraction(parts: list[Any]) -> object:
    from fractions import Fraction

    return Fraction(parts[0], parts[1])


_BUILDERS: dict[str, Callable[[list[Any]], Any]] = {
    "int": lambda parts: int(parts[0], 16),
    "dict": lambda parts: dict(zip(parts[::2], parts[1::2], strict=True)),
    "tuple": tuple,
    "set": set,
    "frozenset": frozenset,
    "deque": deque,
    "bytes": lambda parts: bytes.fromhex(parts[0]),
    "bytearray": lambda parts: bytearray.fromhex(parts[0]),
    "complex": lambda parts: complex(*parts),
    "range": lambda parts: range(*parts),
    "keys": lambda parts: dict.fromkeys(parts).keys(),
    "iterator": iter,
    "decimal": _decimal,
    "fraction": _fraction,
    "opaque": lambda parts: Opaque(*parts),
}


class _Decoder(_Budget):
    def built(self, node: Any, depth: int) -> Any:
        if type(node) is list:
            self.spend(len(node), depth + 1)
            return [
                self.built(each, depth + 1) if type(each) in (list, dict) else each for each in node
            ]
        if type(node) is dict:
            ((tag, parts),) = node.items()
            if type(parts) is not list:
                raise TypeError("the parts of a value must be a list")
            # A big integer is one item, as it was when it was encoded.
            return _BUILDERS[tag](parts if tag == "int" else self.built(parts, depth))
        return node
