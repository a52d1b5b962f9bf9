"""Tests that are inputs alone, as in EvalPlus: the reference gives the expected values."""

import json
import marshal
import time
from dataclasses import replace
from typing import Any

from bench_pipeline.verification.guest.comparison import load_checker
from bench_pipeline.verification.guest.python_checks import FunctionCheck
from bench_pipeline.verification.guest.stand_in import StandIn
from bench_pipeline.verification.guest.trial import Failed, Trial, brief

# EvalPlus's tolerances.
_FLOAT_TOLERANCE, _RELATIVE_TOLERANCE = 1e-6, 1e-7
# And its times. With the default limit of 3 s, each input has 1 s and all of them have 60 s.
_SHARE_FOR_AN_INPUT, _INPUTS_IN_ALL, _REFERENCE_FACTOR = 1 / 3, 60, 4
_FROM_JSON: dict[str, Any] = {
    "tuple": tuple,
    "set": lambda items: set(items) if items else {},
    "list": list,
}


class OracleCheck(FunctionCheck):
    def __init__(
        self,
        inputs: str,
        shapes: list[str],
        tolerance: float,
        also_accepts: str | None,
        reference: str,
        **function: str,
    ) -> None:
        super().__init__(**function)
        self._inputs = json.loads(inputs)
        if shapes:  # the last shape serves for any further arguments
            layers = [shape.split() for shape in shapes]
            self._inputs = [
                [_shaped(each, layers[min(n, len(layers) - 1)]) for n, each in enumerate(args)]
                for args in self._inputs
            ]
        self._tolerance = tolerance
        self._also_accepts = load_checker(also_accepts)
        self._reference = compile(reference, "reference.py", "exec")
        self._names: dict[str, Any] = {}
        self._expected: list[Any] = []

    def __call__(self, trial: Trial, code: str) -> None:
        self._least_s = trial.limits.cpu_s * _SHARE_FOR_AN_INPUT
        trial.limits = replace(trial.limits, cpu_s=self._least_s * _INPUTS_IN_ALL)
        super().__call__(trial, code)

    def _test(self, answer: StandIn) -> None:
        for position, args in enumerate(self._inputs):
            if position == len(self._expected):  # once a batch, and only as far as answers get
                started = time.process_time()
                self._expected.append((self._reference_result(args), time.process_time() - started))
            expected, reference_s = self._expected[position]
            answer.process.start_lap(max(self._least_s, _REFERENCE_FACTOR * reference_s))
            result = self._result(answer, args)
            if not self._is_right(result, expected) and not (
                self._also_accepts and self._also_accepts(args, expected, result)
            ):
                raise AssertionError(f"expected {brief(expected)}")

    def _reference_result(self, args: list[Any]) -> Any:
        try:
            if not self._names:
                exec(self._reference, self._names)
            return self._names[self._subject.entry_point](*marshal.loads(marshal.dumps(args)))
        except Exception as error:
            raise Failed("infra_error", f"the reference raised {error!r}", "tests") from None

    def _is_right(self, result: Any, expected: Any) -> bool:
        if result == expected:
            return True
        items = expected if isinstance(expected, list | tuple) else [expected]
        is_real = bool(items) and all(isinstance(item, float) for item in items)
        tolerance = self._tolerance or _FLOAT_TOLERANCE * is_real
        return (
            bool(tolerance)
            and type(result) is type(expected)
            and _near(result, expected, tolerance)
        )


def _near(result: Any, expected: Any, tolerance: float) -> bool:
    if isinstance(expected, list | tuple):
        return (
            isinstance(result, list | tuple)
            and len(result) == len(expected)
            and all(_near(*pair, tolerance) for pair in zip(result, expected, strict=True))
        )
    if result == expected:
        return True
    if type(result) is type(expected) is int:
        return False
    try:
        return bool(
            abs(result - expected) <= tolerance + _RELATIVE_TOLERANCE * abs(expected) < 1e308
        )
    except (TypeError, OverflowError):
        return False


def _shaped(value: Any, layers: list[str]) -> Any:
    """Give back the types that JSON lost. `layers` names a type for each depth, outermost first."""
    if not layers:
        return value
    if layers[0] in ("float", "complex"):
        return (float if layers[0] == "float" else complex)(value)
    inner = layers if layers[0] == "tuples" else layers[1:]
    if isinstance(value, dict):
        return {key: _shaped(each, inner) for key, each in value.items()}
    if not isinstance(value, list):
        return value
    return _FROM_JSON[layers[0].removesuffix("s")]([_shaped(each, inner) for each in value])
