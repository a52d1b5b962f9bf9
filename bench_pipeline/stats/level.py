"""The error rate that every interval and test is held to."""

from typing import NamedTuple

ALPHA = 0.05


class Interval(NamedTuple):
    low: float
    high: float
