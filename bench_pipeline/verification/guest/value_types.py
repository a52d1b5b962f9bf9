"""The types that cross by value: how each is taken apart, and how it is built again.

Types are known by name, so that a module is imported only where one of its values is used.
"""

from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Iterable
from functools import lru_cache
from importlib import import_module
from types import SimpleNamespace
from typing import Any, NamedTuple

Parts = list[Any]
# Numbers, times, texts and objects. Any other kind of array could hold a pointer.
_NUMPY_KINDS = "biufcmMSUO"


class Fixed(NamedTuple):
    """A type whose values never change."""

    parts: Callable[[Any], Iterable[Any]]
    built: Callable[..., Any]


class Changing(NamedTuple):
    """A type whose values have an identity. Each is made empty first, for it may hold itself."""

    parts: Callable[[Any], Iterable[Any]]
    empty: Callable[..., Any]
    fill: Callable[[Any, Parts], object]
    head: Callable[[Any], Iterable[Any]] = lambda value: ()


def _named(name: str) -> Any:
    module, _, kind = name.rpartition(".")
    return getattr(import_module(module), kind)


def _by_fields(name: str, *fields: str) -> Fixed:
    return Fixed(lambda value: [getattr(value, each) for each in fields], _calling(name))


def _by_text(name: str) -> Fixed:
    return Fixed(lambda value: [str(value)], lambda text: _named(name)(str(text)))


def _calling(name: str) -> Callable[..., Any]:
    return lambda *parts: _named(name)(*parts)


def _clock(name: str, *fields: str) -> Fixed:
    names = (*fields, "hour", "minute", "second", "microsecond", "tzinfo", "fold")
    return Fixed(
        lambda value: [getattr(value, each) for each in names],
        lambda *parts: _named(name)(*parts[:-1], fold=parts[-1]),
    )


def in_order(kind: Any, items: Parts) -> Any:
    """A set that gives its items in this order. That depends on how it grew, which is lost."""
    for ordered in (items, items[::-1]):
        for source in (ordered, dict.fromkeys(ordered)):
            if [*(found := kind(source))] == items:
                return found
    own = {
        "__iter__": lambda self: iter(items) if self == found else kind.__iter__(self),
        "__repr__": lambda self: repr(kind(self)),
    }
    return type(kind.__name__, (kind,), own)(items)


@lru_cache(256)
def record_type(name: str, fields: tuple[str, ...]) -> Any:
    return namedtuple(name, fields, rename=True)


def _dtype(text: str) -> Any:
    if (dtype := _named("numpy.dtype")(str(text))).kind not in _NUMPY_KINDS:
        raise TypeError(f"no array of {text} crosses")
    return dtype


def is_plain_array(value: Any) -> bool:
    return value.dtype.kind in _NUMPY_KINDS


def _array_parts(array: Any) -> Parts:
    plain = _named("numpy.asarray")(array)
    return [*plain.flat] if plain.dtype.kind == "O" else [plain.tobytes().hex()]


def _fill_array(array: Any, parts: Parts) -> None:
    if array.dtype.kind == "O":
        for position, item in zip(range(array.size), parts, strict=True):
            array[_named("numpy.unravel_index")(position, array.shape)] = item
    elif array.nbytes:
        flat = _named("numpy.frombuffer")(bytes.fromhex(parts[0]), array.dtype)
        array[...] = flat.reshape(array.shape)


def _scalar(dtype: str, data: str) -> Any:
    return _named("numpy.frombuffer")(bytes.fromhex(data), _dtype(dtype))[0]


def _pairs(mapping: Any) -> Parts:
    return [*mapping.keys(), *mapping.values()]


def paired(parts: Parts) -> Iterable[tuple[Any, Any]]:
    half = len(parts) // 2
    return zip(parts[:half], parts[half:], strict=True)


def _fill_mapping(mapping: Any, parts: Parts) -> None:
    mapping.clear()
    for key, value in paired(parts):
        mapping[key] = value


def _refill(method: str) -> Callable[[Any, Parts], None]:
    def fill(container: Any, parts: Parts) -> None:
        container.clear()
        getattr(container, method)(parts)

    return fill


def state_of(instance: object) -> Parts:
    state: Any = object.__getstate__(instance)
    own, slots = state if type(state) is tuple else (state, None)
    return _pairs({**(own or {}), **(slots or {})})


def set_state(instance: object, parts: Parts) -> object:
    """No attribute may hide a method, for the methods are the prompt's and are trusted."""
    getattr(instance, "__dict__", {}).clear()
    for name, value in paired(parts):
        inherited = getattr(type(instance), name, None)
        if not name.startswith("__") and not callable(inherited):
            object.__setattr__(instance, name, value)
    return instance


def _same(value: Any) -> Any:
    return value


FIXED = {
    "builtins.tuple": Fixed(_same, lambda *items: items),
    "builtins.frozenset": Fixed(_same, lambda *items: in_order(frozenset, [*items])),
    "builtins.int": Fixed(lambda value: [hex(value)], lambda digits: int(digits, 16)),
    "builtins.bytes": Fixed(lambda value: [bytes.hex(value)], bytes.fromhex),
    "builtins.complex": _by_fields("builtins.complex", "real", "imag"),
    "builtins.range": _by_fields("builtins.range", "start", "stop", "step"),
    "builtins.slice": _by_fields("builtins.slice", "start", "stop", "step"),
    "builtins.dict_keys": Fixed(_same, lambda *keys: dict.fromkeys(keys).keys()),
    "builtins.dict_items": Fixed(_same, lambda *items: dict(items).items()),
    "builtins.dict_values": Fixed(_same, lambda *items: dict(enumerate(items)).values()),
    "array.array": Fixed(lambda value: [value.typecode, [*value]], _calling("array.array")),
    "decimal.Decimal": _by_text("decimal.Decimal"),
    "fractions.Fraction": _by_fields("fractions.Fraction", "numerator", "denominator"),
    "datetime.date": _by_fields("datetime.date", "year", "month", "day"),
    "datetime.datetime": _clock("datetime.datetime", "year", "month", "day"),
    "datetime.time": _clock("datetime.time"),
    "datetime.timedelta": _by_fields("datetime.timedelta", "days", "seconds", "microseconds"),
    "datetime.timezone": Fixed(lambda zone: zone.__getinitargs__(), _calling("datetime.timezone")),
    "zoneinfo.ZoneInfo": _by_fields("zoneinfo.ZoneInfo", "key"),
    "pathlib.PosixPath": _by_text("pathlib.Path"),
    "pathlib.PurePosixPath": _by_text("pathlib.PurePosixPath"),
    "uuid.UUID": _by_text("uuid.UUID"),
    "re.Pattern": Fixed(lambda value: [value.pattern, value.flags], _calling("re.compile")),
    "numpy.generic": Fixed(lambda value: [value.dtype.str, value.tobytes().hex()], _scalar),
    "numpy.dtype": Fixed(lambda value: [value.str], _dtype),
}
_DICT = Changing(_pairs, dict, _fill_mapping)
_LIST = Changing(_same, list, _refill("extend"))
SET = "builtins.set"
CHANGING = {
    "builtins.list": _LIST,
    "builtins.dict": _DICT,
    SET: Changing(_same, set, _refill("update")),
    "builtins.bytearray": Changing(
        lambda value: [value.hex()],
        bytearray,
        lambda value, parts: _refill("extend")(value, [*bytes.fromhex(parts[0])]),
    ),
    "builtins.mappingproxy": _DICT,
    "collections.UserDict": _DICT,
    "collections.UserList": _LIST,
    "collections.ChainMap": _DICT,
    "collections.Counter": _DICT._replace(empty=Counter),
    "collections.OrderedDict": _DICT._replace(empty=OrderedDict),
    "collections.defaultdict": _DICT._replace(
        empty=defaultdict, head=lambda value: [value.default_factory]
    ),
    "collections.deque": _LIST._replace(
        empty=lambda most: deque(maxlen=most), head=lambda value: [value.maxlen]
    ),
    "types.SimpleNamespace": Changing(state_of, SimpleNamespace, set_state),
    "numpy.ndarray": Changing(
        _array_parts,
        lambda dtype, *shape: _named("numpy.zeros")(shape, _dtype(dtype)),
        _fill_array,
        lambda array: [array.dtype.str, *array.shape],
    ),
}
# Classes that cross by name. Calling one tells nothing of the side that calls it.
CLASSES: dict[str, type] = {
    kind.__name__: kind
    for kind in (type(None), bool, int, float, complex, str, bytes, list, tuple, dict, set)
} | {"frozenset": frozenset}
