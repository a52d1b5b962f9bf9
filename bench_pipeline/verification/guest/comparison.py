"""Whether a result is the expected one, for cases that are data."""

import math
from typing import Any


def matches(result: Any, expected: Any, tolerance: float) -> bool:
    """Booleans are not numbers, and the tolerance is for expected floats alone."""
    if type(expected) is list:
        return (
            type(result) in (list, tuple)
            and len(result) == len(expected)
            and all(matches(*pair, tolerance) for pair in zip(result, expected, strict=True))
        )
    if type(expected) is dict:
        return (
            type(result) is dict
            and result.keys() == expected.keys()
            and all(matches(result[key], expected[key], tolerance) for key in expected)
        )
    if type(expected) is float and type(result) in (int, float):
        return abs(result) < 1e308 and math.isclose(
            result, expected, rel_tol=tolerance, abs_tol=tolerance
        )
    if type(expected) is int and type(result) is float:  # some languages have one kind of number
        return result == expected
    return type(result) is type(expected) and bool(result == expected)
