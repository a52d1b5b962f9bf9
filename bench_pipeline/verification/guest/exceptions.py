"""Exceptions, as they cross: with their class, their arguments and their message."""

import sys
from contextlib import suppress
from typing import Any

from bench_pipeline.verification.guest.value_types import set_state, state_of


def taken_apart(error: BaseException) -> tuple[Any, ...]:
    bases = tuple((kind.__module__, kind.__name__) for kind in type(error).__mro__)
    return bases, error.args, str(error), tuple(state_of(error))


def rebuilt(classes: dict[str, Any], bases: Any, args: Any, message: str, state: Any) -> Exception:
    """Of the nearest class that this side has, and under its own name. `classes` are the prompt's.

    Raises TypeError for one that ends a process, or that a test runner would take for a skip.
    """
    known = next(filter(None, (_known(classes, *each) for each in bases)), None)
    if not known or type(message) is not str:
        raise TypeError("it is not an ordinary exception")
    name = bases[0][1]
    error = _made(known, args)
    with suppress(Exception):
        if known.__name__ == name and str(set_state(error, [*state])) == message:
            return error
    error = _made(type(name, (known,), {"__str__": lambda _: message}), args)
    set_state(error, [*state])
    return error


def _known(classes: dict[str, Any], module: str, name: str) -> type[Exception] | None:
    """Nothing is imported for it. A test that expects a module's exception has the module."""
    kind = classes.get(name) or getattr(sys.modules.get(module), "__dict__", {}).get(name)
    is_usable = isinstance(kind, type) and issubclass(kind, Exception)
    return kind if is_usable and not kind.__module__.startswith("unittest") else None


def _made(kind: type[Exception], args: Any) -> Exception:
    """A built-in one has fields that only its constructor sets, such as `errno`."""
    error = kind.__new__(kind, *args)
    builtin = next(each for each in kind.__mro__ if each.__module__ == "builtins")
    with suppress(Exception):
        builtin.__init__(error, *args)  # type: ignore[misc]
    error.args = tuple(args)
    return error
