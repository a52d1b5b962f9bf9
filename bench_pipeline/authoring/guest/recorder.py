"""Runs a reference, under its tests or on listed inputs, and prints each call with its result."""

import base64
import inspect
import json
import math
import os
import pickle
import random
import signal
import sys
from collections.abc import Callable, Iterator
from typing import Any

# JavaScript's numbers are exact up to here.
_LARGEST_INTEGER = 2**53
# Cases become source code in other languages, and a Java method holds only 64 KB.
_MOST_ITEMS = 3000
_MOST_CALLS = 5000
_FURTHER_INPUT_S = 0.25


class _Unusable(BaseException):
    """Not an Exception, so that the reference cannot swallow it."""


class _Encoder:
    """JSON, in which whatever is not a list or a plain value is tagged."""

    def __init__(self) -> None:
        self._room = _MOST_ITEMS

    def __call__(self, value: Any) -> Any:
        self._room -= 1 + (len(value) // 4 if isinstance(value, str) else 0)
        if self._room < 0:
            raise _Unusable("too long")
        if type(value).__module__ == "numpy" and hasattr(value, "tolist"):
            value = value.tolist()
        if isinstance(value, int) and abs(value) > _LARGEST_INTEGER:
            raise _Unusable("a number too large")
        if isinstance(value, float) and not math.isfinite(value):
            raise _Unusable("a number too large")
        if value is None or isinstance(value, int | float | str):
            return value
        if isinstance(value, list):
            return [self(each) for each in value]
        if isinstance(value, tuple):
            return {"tuple": [self(each) for each in value]}
        if isinstance(value, set | frozenset):
            return {"set": sorted((self(each) for each in value), key=repr)}
        if not isinstance(value, dict):
            return {"other": f"a value of type {type(value).__name__}", "is_true": bool(value)}
        if not all(isinstance(key, str) for key in value):
            return {"other": "a dictionary whose keys are not all strings", "is_true": True}
        return {"dict": [[self(key), self(each)] for key, each in value.items()]}


class _Recorder:
    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._signature = inspect.signature(function)
        self.parameters = [
            name
            for name, each in self._signature.parameters.items()
            if each.kind in (each.POSITIONAL_ONLY, each.POSITIONAL_OR_KEYWORD)
        ]
        self.calls: list[dict[str, Any]] = []

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if len(self.calls) == _MOST_CALLS:
            raise _Unusable(f"its tests make over {_MOST_CALLS:,} calls")
        call: dict[str, Any] = {"fault": "the reference raises"}
        self.calls.append(call)
        bound = self._signature.bind(*args, **keywords)
        if not bound.arguments.keys() <= {*self.parameters}:
            raise _Unusable("it takes a varying number of arguments, or ones by keyword alone")
        n_given = max((self.parameters.index(name) + 1 for name in bound.arguments), default=0)
        bound.apply_defaults()
        encoded = _Encoder()
        # Before the call, which may change them.
        given = _tried(lambda: [encoded(bound.arguments[name]) for name in self.parameters])
        result = self._function(*args, **keywords)
        returned = _tried(lambda: encoded(result))
        call.clear()
        if faults := [each for each in (given, returned) if isinstance(each, _Unusable)]:
            call["fault"] = str(faults[0])
        else:
            call.update(args=given, n_given=n_given, result=returned)
        return result


def _tried(encode: Callable[[], Any]) -> Any:
    try:
        return encode()
    except _Unusable as fault:
        return fault
    except RecursionError:
        return _Unusable("too long")


def _too_slow(*_: object) -> None:
    raise _Unusable("too slow")


def _on_inputs(recorder: _Recorder, inputs: list[list[Any]], n_own: int) -> Iterator[Any]:
    signal.signal(signal.SIGVTALRM, _too_slow)
    for position, args in enumerate(inputs):
        recorder.calls.clear()
        try:
            try:
                signal.setitimer(signal.ITIMER_VIRTUAL, _FURTHER_INPUT_S * (position >= n_own))
                recorder(*args)
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        except _Unusable as fault:
            yield {"fault": str(fault)}
        except Exception:
            yield {"fault": "the reference raises"}
        else:
            yield recorder.calls[0]


def _record(given: dict[str, Any]) -> dict[str, Any]:
    names: dict[str, Any] = {"__name__": "reference"}
    exec(given["answer"], names)
    recorder = _Recorder(names[given["entry_point"]])
    random.seed(0)
    if "inputs" in given:
        inputs = pickle.loads(base64.b64decode(given["inputs"]))
        calls = [*_on_inputs(recorder, inputs, given["n_own"])]
        return {"parameters": recorder.parameters, "calls": calls}
    tests = dict(names)  # a copy, so that the reference's calls of itself are not recorded
    exec(given["tests"], tests)
    check = tests["check"]
    tests[given["entry_point"]] = recorder
    check(recorder)
    return {"parameters": recorder.parameters, "calls": recorder.calls}


def main() -> None:
    given = json.load(sys.stdin)
    with open(os.devnull, "w") as silence:
        report, sys.stdout = sys.stdout, silence
        try:
            found = _record(given)
        except _Unusable as fault:
            found = {"fault": str(fault)}
        except (Exception, SystemExit) as error:
            said = f"{type(error).__name__}: {error!s:.200}".removesuffix(": ")
            found = {"fault": f"its reference fails its own tests: {said}"}
        sys.stdout = report
    print(json.dumps(found))


if __name__ == "__main__":
    main()
