"""A model's stated chance of being right."""

import re

from bench_pipeline.languages.replies import without_reasoning

REQUEST = (
    "End your reply with a line like `Confidence: N%`, where N is your chance, from 0 to 100, "
    "that the code is right on every valid input."
)
_STATED = re.compile(
    r"(?:^|(?<=[.!] ))[ \t>#*_`/-]{0,8}confidence[ \t*_`]{0,4}:[ \t*_`~]{0,6}"
    r"(\d{1,3}(?:[.,]\d+)?|\.\d+)(?!\d)[ \t]?(%|/ ?100\b|/ ?10\b)?",
    re.IGNORECASE | re.MULTILINE,
)


def stated(reply: str) -> float | None:
    """From the last such line after the reasoning. None where it is absent or ambiguous."""
    if not (found := _STATED.findall(without_reasoning(reply) or "")):
        return None
    number, unit = found[-1]
    value = float(number.replace(",", "."))
    if unit:
        value /= 100 if unit == "%" else int(unit.strip("/ "))
    elif value > 10:
        value /= 100
    elif value and number.isdigit():  # 1 could be certainty or 1%, and 8 could be out of ten
        return None
    return value if value <= 1 else None
