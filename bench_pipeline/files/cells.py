"""Cells as spreadsheets and people write them. Each reader raises ValueError with the fix."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, date, datetime
from decimal import Decimal
from functools import lru_cache

_BLANK = {"", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "unknown", "-", "\N{EN DASH}"}
_TRUTHS = {
    **dict.fromkeys(["true", "t", "yes", "y", "pass", "passed", "wahr", "vrai", "verdadero"], 1.0),
    **dict.fromkeys(["false", "f", "no", "n", "fail", "failed", "falsch", "faux", "falso"], 0.0),
}
_TIME = r"(?:[ ,T]+\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[AaPp][Mm])?)?"
_YEAR_FIRST = re.compile(rf"(\d{{4}})[-/.](\d\d?)[-/.](\d\d?){_TIME}")
_YEAR_LAST = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{{4}}){_TIME}")
_ISO = "Write dates as year-month-day, such as 2026-03-01."


def text_of(value: object) -> str:
    if isinstance(value, float):  # a column of ids that has passed through a data frame
        value = None if math.isnan(value) else int(value) if value.is_integer() else value
    text = "" if value is None else " ".join(str(value).split())
    if text.isascii():
        return text
    # macOS stores an accent apart from its letter, and JSON can hold half of an emoji.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def truth(text: str) -> float | None:
    if text.lower() in _BLANK:
        return None
    if re.fullmatch(r"[01]([.,]0+)?", text):
        return float(text[0])
    if text.lower() not in _TRUTHS:
        raise ValueError("Write true or false; a fraction belongs in a column named score.")
    return _TRUTHS[text.lower()]


def fraction(text: str) -> float | None:
    if text.lower() in _BLANK or text.lower() in _TRUTHS:
        return _TRUTHS.get(text.lower())
    value = _number(text.removesuffix("%").replace(",", "."), -2 if text.endswith("%") else 0)
    if value > 1:
        raise ValueError("A score is from 0 to 1. Divide it by 100, or add a % sign.")
    return value


def amount(text: str, mark: str | None) -> float | None:
    """`mark` is the file's decimal mark, if any of its numbers shows it."""
    if text.lower() in _BLANK:
        return None
    digits = re.sub(r"(?i)usd|[$ '\N{RIGHT SINGLE QUOTATION MARK}]", "", text)
    if not (mark := decimal_mark([digits]) or mark) and "," in digits:
        raise ValueError("Its comma could mark decimals or thousands. Write 1234 or 1.234.")
    return _number(
        digits.replace(".", "").replace(",", ".") if mark == "," else digits.replace(",", "")
    )


def count(text: str, mark: str | None) -> float | None:
    """Tokens are whole, so where nothing else in the file says, 1.234 has thousands."""
    is_grouped = not mark and re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text)
    return amount(re.sub(r"[.,]", "", text) if is_grouped else text, mark)


def decimal_mark(texts: Iterable[str]) -> str | None:
    """From the first number that can be read only one way."""
    for digits in (re.sub(r"[^\d.,]", "", text) for text in texts):
        marks = re.findall(r"[.,]", digits)
        if len(marks) > 1 and len(set(marks)) == 1:  # thousands
            return "." if marks[0] == "," else ","
        if marks and not re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", digits):
            return str(marks[-1])
    return None


def _number(text: str, exponent: int = 0) -> float:
    with suppress(ArithmeticError, ValueError):
        if 0 <= (value := float(Decimal(text.replace(" ", "")).scaleb(exponent))) < 1e15:
            return value
    raise ValueError("Write a number that is not negative, or leave it empty if it is unknown.")


def is_day_first(texts: Iterable[str]) -> bool | None:
    """Unknown unless some date settles the order and none contradicts it."""
    found = [each for text in set(texts) if (each := _YEAR_LAST.fullmatch(text))]
    day_first, month_first = (any(int(each[part]) > 12 for each in found) for part in (1, 2))
    return day_first if day_first != month_first else None


@lru_cache(maxsize=4096)
def day(text: str, day_first: bool | None) -> date | None:
    if text.lower() in _BLANK:
        return None
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(re.sub(r" ?UTC$", "Z", text))
        return (moment.astimezone(UTC) if moment.tzinfo else moment).date()
    parts = None
    if found := _YEAR_FIRST.fullmatch(text):
        parts = [*map(int, found.groups())]
    elif found := _YEAR_LAST.fullmatch(text):
        first, second, year = map(int, found.groups())
        if day_first is None and first != second:
            raise ValueError(
                f"It is ambiguous: the file could put the day or the month first. {_ISO}"
            )
        parts = [year, second, first] if day_first else [year, first, second]
    with suppress(ValueError):
        if parts:
            return date(*parts)
    words = " ".join(re.sub(r"(?<=\d)(st|nd|rd|th)\b|[-,./]|(?<=Sep)t\b", " ", text).split())
    for layout in ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y"):
        with suppress(ValueError):
            return datetime.strptime(words, layout).date()
    if re.fullmatch(r"\d\d?[-/. ]\w+[-/. ]\d\d", text):
        raise ValueError(f"It is ambiguous, because its year has two digits. {_ISO}")
    raise ValueError(f"That is not a whole date. {_ISO}")
