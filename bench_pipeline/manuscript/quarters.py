"""A report's quarter."""

from datetime import date


def quarter_start(day: date) -> date:
    return date(day.year, day.month - (day.month - 1) % 3, 1)
