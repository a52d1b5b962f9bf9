"""Stand-ins for the other side's objects, and the operations that can be asked of one."""

import operator
import re
import types
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Protocol, cast

ORDERINGS = ("lt", "le", "gt", "ge")
_BINARY = (
    *("add", "sub", "mul", "matmul", "truediv", "floordiv", "mod", "pow"),
    *("and", "or", "xor", "lshift", "rshift"),
)
OPERATORS = (*_BINARY, *(f"r{each}" for each in _BINARY), "contains")
_OTHERS = (
    *("call", "iter", "next", "reversed", "len", "getitem", "setitem", "delitem", "enter", "exit"),
    *("bool", "str", "repr", "format", "int", "float", "index", "round"),
    *("neg", "pos", "abs", "invert", "instancecheck", "eq", "ne", "hash"),
)
_SPECIAL = (*ORDERINGS, *OPERATORS, *_OTHERS)
# The only special attributes that are looked up. NumPy would take some others for a pointer.
NAMES = ("__name__", "__qualname__", "__doc__", "__dict__")
# So that `isinstance` and `inspect` know them.
_IMITATED = {"generator": types.GeneratorType, "function": types.FunctionType, "Match": re.Match}
# An iterator is read one item at a time this far. After that, a tenth more is read ahead.
_EXACTLY_LAZY = 1000
_AHEAD = (type(None), bool, int, float, str, bytes)


class Asker(Protocol):
    def ask(self, target: "Remote", operation: str, args: Any, keywords: Any = None) -> Any: ...


class _RemoteType(type):
    _example_: "Remote"

    def __call__(cls, /, *args: Any, **keywords: Any) -> Any:
        """As in `type(node)(value)`, which makes another on the side that has the real class."""
        return cls._example_._peer_.ask(cls._example_, "new", args, keywords)


def handle(kind: Any, peer: Asker, number: int, name: str = "") -> "Remote":
    kind._example_ = made = type.__call__(kind, peer, number, name)
    return cast(Remote, made)


class Remote(metaclass=_RemoteType):
    """Its own attributes have names that no test would use."""

    __slots__ = ("_ahead_", "_n_taken_", "_name_", "_number_", "_peer_")
    _peer_: Asker
    _number_: int
    # That of a method.
    _name_: str
    _n_taken_: int
    _ahead_: list[Any]

    def __init__(self, peer: Asker, number: int, name: str = "") -> None:
        self._peer_, self._number_, self._name_ = peer, number, name
        self._n_taken_, self._ahead_ = 0, []

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__") and name not in NAMES:
            raise AttributeError(name)
        found = self._peer_.ask(self, "getattr", (name,))
        if is_remote(found) and callable(found):  # a new one, which is known by this name
            found = handle(type(found), self._peer_, found._number_, name)
        return found

    def __setattr__(self, name: str, value: object) -> None:
        if name in Remote.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._peer_.ask(self, "setattr", (name, value))


def is_remote(value: object) -> bool:
    return issubclass(type(value), Remote)


def _forwarding(operation: str) -> Callable[..., Any]:
    def method(self: Remote, /, *args: Any, **keywords: Any) -> Any:
        return self._peer_.ask(self, operation, args, keywords)

    return method


def _next(self: Remote) -> Any:
    if not self._ahead_:
        most = 1 if self._n_taken_ < _EXACTLY_LAZY else self._n_taken_ // 10
        self._ahead_ = [*self._peer_.ask(self, "next", (most,))][::-1]
        self._n_taken_ += len(self._ahead_)
    return self._ahead_.pop()


def _exit(self: Remote, kind: object, error: object, _: object) -> Any:
    return self._peer_.ask(self, "exit", (error,))


@lru_cache(1024)
def remote_type(name: str, operations: str) -> type[Remote]:
    """It can do only what the real type can, so that `callable` and the like tell the truth."""
    own = {"next": _next, "exit": _exit}
    members: dict[str, Any] = {
        f"__{each}__": own.get(each) or _forwarding(each)
        for each in operations.split()
        if each in _SPECIAL
    }
    members.setdefault("__hash__", object.__hash__)
    members |= {"__slots__": (), "__doc__": property(lambda self: self.__getattr__("__doc__"))}
    if name in _IMITATED:
        members["__class__"] = property(lambda _: _IMITATED[name])
    return cast(type[Remote], _RemoteType(name[:80], (Remote,), members))


@lru_cache(1024)
def operations_of(kind: type) -> str:
    defined = {name for base in kind.__mro__[:-1] for name, how in vars(base).items() if how}
    return " ".join(each for each in _SPECIAL if f"__{each}__" in defined)


def performed(target: Any, operation: str, args: Any, keywords: Any) -> Any:
    match operation:
        case "call":
            return target(*args, **keywords)
        case "new":
            return type(target)(*args, **keywords)
        case "getattr" | "setattr":
            return (getattr if operation == "getattr" else setattr)(target, *args)
        case "exit":
            (error,) = args
            return target.__exit__(error and type(error), error, None)
        case _ if operation in _SPECIAL:
            result = operator.methodcaller(f"__{operation}__", target, *args)(type(target))
            if result is NotImplemented and operation in ("eq", "ne"):
                return (target is args[0]) == (operation == "eq")
            if result is NotImplemented:
                raise TypeError(f"`{operation}` is not supported between these")
            return result
    raise TypeError(f"there is no operation {operation!r}")


class Reader:
    """Takes several items of an iterator at once, as far as that cannot be told from one by one."""

    def __init__(self, iterator: Iterator[Any]) -> None:
        self._iterator = iterator
        self._error: Exception | None = None

    def take(self, most: int) -> tuple[Any, ...]:
        items: list[Any] = []
        try:
            while not self._error and len(items) < most and (not items or _is_fixed(items[-1])):
                items.append(next(self._iterator))
        except Exception as error:
            self._error = error
        if not items and (error_now := self._error):
            self._error = None
            raise error_now
        return tuple(items)


def _is_fixed(item: object) -> bool:
    return all(map(_is_fixed, item)) if type(item) is tuple else type(item) in _AHEAD
