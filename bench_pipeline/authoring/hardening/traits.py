"""What a problem's inputs have in common. It stands in for the rules, where none are written.

New inputs keep whatever all the known ones share: signs, being non-empty, order, lack of repeats,
equal lengths, one number being at most another, alphabets and fixed choices, balanced brackets, and
a first line that counts the rest. They also keep to a bound such as `n <= 1000` in the statement.
"""

import re
import string
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations
from typing import Any

from bench_pipeline.authoring.hardening.statements import Bounds

# The way to a value: an argument's position, and then EACH, KEY or a position in a record.
Place = tuple[int | str, ...]
EACH, KEY = "each", "key"
_CLASSES = (string.ascii_lowercase, string.ascii_uppercase, string.digits)
_BRACKETS = ("()", "[]", "{}", "<>")
# A trait that so few values share may be chance.
_FEWEST = 4
# Values that come up this often, on average, are taken to be the only ones.
_REPEATS_OF_A_CHOICE = 6
# Wrong answers hide past the largest example, so sizes may grow by these factors.
_NUMBER_GROWTH, _LENGTH_GROWTH = 10, 2
_OTHER = "of another kind"


class Traits:
    def __init__(self, known: Sequence[list[Any]], stated: Bounds | None = None) -> None:
        self._stated = stated or Bounds()
        self.values: dict[Place, list[Any]] = defaultdict(list)
        # Lists that always have one length, such as [x, y]. Each position has its own traits.
        self.records: dict[Place, int] = {(): len(known[0])}
        self._gather((), known)
        self.alphabets = {place: _alphabet(seen) for place, seen in self.values.items()}
        self._choices = {place: _choices(seen) for place, seen in self.values.items()}
        self._words = {place: _choices(_words(seen)) for place, seen in self.values.items()}
        self._sizes = {place: max(map(_size, seen)) for place, seen in self.values.items()}
        self._types = {place: {*map(type, seen)} for place, seen in self.values.items()}
        self._layouts = {place: _common_layout(seen) for place, seen in self.values.items()}
        counts = Counter(fact for args in known for fact in self._facts(args))
        self._never = {
            (place, name, True)
            for (place, name, _), count in counts.items()
            if (place, name, True) not in counts and (count >= _FEWEST or name in _NEEDS_NO_PROOF)
        }

    def allows(self, args: list[Any]) -> bool:
        return next(self._departures(args), None) is None

    def departures(self, args: list[Any]) -> set[str]:
        """The ways in which an input is unlike all the known ones."""
        found = {*self._departures(args)}
        return found - {"not positive"} if "negative" in found else found

    def _departures(self, args: list[Any]) -> Iterator[str]:
        yield from filter(None, (self._misfit(*each) for each in self.parts(args) if each[0]))
        for place, name, _ in filter(self._never.__contains__, self._facts(args)):
            # A number on its own is often a count or a size.
            yield _OTHER if name == "negative" and EACH not in place else name

    def parts(self, value: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
        yield place, value
        if isinstance(value, list):
            for position, item in enumerate(value):
                yield from self.parts(item, self.inside(place, position))
        elif isinstance(value, dict):
            for key, item in value.items():
                yield (*place, KEY), key
                yield from self.parts(item, (*place, EACH))

    def inside(self, place: Place, position: int) -> Place:
        return (*place, position if place in self.records else EACH)

    def _gather(self, place: Place, seen: Sequence[Any]) -> None:
        if not seen:
            return
        self.values[place] += seen
        lists = [each for each in seen if isinstance(each, list)]
        dicts = [each for each in seen if isinstance(each, dict)]
        if len(lists) >= _FEWEST and len({*map(len, lists)}) == 1 and not dicts:
            self.records[place] = len(lists[0])
        if place in self.records:
            for position, column in enumerate(zip(*lists, strict=False)):
                self._gather((*place, position), column)
            return
        items = [item for each in (*lists, *(one.values() for one in dicts)) for item in each]
        self._gather((*place, EACH), items)
        self._gather((*place, KEY), [key for each in dicts for key in each])

    def _misfit(self, place: Place, value: Any) -> str | None:
        if type(value) not in self._types.get(place, ()):
            return _OTHER
        if isinstance(value, int | float | str) and (choices := self._choices[place]):
            return None if value in choices else _OTHER
        if isinstance(value, int | float):
            if len(place) == 1 and self._is_past_a_stated_bound(place, value):
                return _OTHER
            return "larger" if abs(value) > _NUMBER_GROWTH * max(self._sizes[place], 2) else None
        if isinstance(value, list) and place in self.records:
            return None if len(value) == self.records[place] else _OTHER
        if isinstance(value, str):
            words, alphabet = self._words[place], self.alphabets[place]
            if words and {*_words([value])} - words:
                return _OTHER
            if self._layouts[place] and not self._layouts[place] <= _layout(value):
                return _OTHER
            if value.strip(alphabet):  # a few symbols are a notation, and not free text
                return "other characters" if string.ascii_lowercase in alphabet else _OTHER
        return "larger" if _size(value) > _LENGTH_GROWTH * self._sizes[place] + 2 else None

    def _is_past_a_stated_bound(self, place: Place, value: float) -> bool:
        """A known input that is past a bound shows that it is the bound of something else."""
        seen = [each for each in self.values[place] if isinstance(each, int | float)]
        least, most = self._stated
        if least is not None and value < min(least, *seen):
            return True
        return most is not None and value > max(most, *seen)

    def _facts(self, args: list[Any]) -> Iterator[tuple[Place, str, bool]]:
        """Each is given only for a value that could have shown it."""
        for place, value in self.parts(args):
            for name, is_so in _relations(value) if place in self.records else _facts_of(value):
                yield place, name, is_so


_NEEDS_NO_PROOF = ("negative", "not positive", "padded", "unbalanced")


def _facts_of(value: Any) -> Iterator[tuple[str, bool]]:
    if type(value) in (int, float):
        yield from (("negative", value < 0), ("not positive", value <= 0))
    if isinstance(value, str | list | dict):
        yield "empty", not value
    if isinstance(value, str):
        if re.search("[0-9]", value):
            yield "padded", bool(re.search(r"(?<![\w.])0[0-9]", value))
        if " " in value:
            yield "loosely spaced", value != value.strip(" ") or "  " in value
        if any(bracket in value for bracket in "".join(_BRACKETS)):
            yield "unbalanced", not _is_balanced(value)
    if isinstance(value, list) and len(value) > 1:
        kinds = {*map(type, value)}
        # A short list can break a trait, but is no evidence for it.
        if kinds <= {int, float}:
            is_unsorted = any(a > b for a, b in pairwise(value))
            yield from [("unsorted", is_unsorted)] * (is_unsorted or len(value) > 2)
        if kinds <= {int, float, str}:
            has_repeats = len({*value}) < len(value)
            yield from [("repeats", has_repeats)] * (has_repeats or len(value) > 3)
        if kinds in ({list}, {str}):
            yield "ragged", len({*map(len, value)}) > 1
        if kinds == {list}:
            yield "not square", len(value[0]) != len(value)


def _relations(record: Any) -> Iterator[tuple[str, bool]]:
    """Among the arguments, or among the fields of a record."""
    fields = enumerate(record) if isinstance(record, list) and len(record) <= 8 else ()
    for (i, first), (j, second) in permutations(fields, 2):
        if isinstance(second, str | list):
            if isinstance(first, str | list):
                yield f"{i} and {j} differ in length", len(first) != len(second)
            elif type(first) is int:
                yield f"{i} is past the length of {j}", first > len(second)
        elif {type(first), type(second)} <= {int, float}:
            yield f"{i} is over {j}", first > second


def _layout(text: str) -> set[tuple[str, object]]:
    """How many lines and words a text has, also less each count that its first line may give."""
    rows = [line.split() for line in text.splitlines()] or [[]]
    sizes = {"lines": len(rows), "words": sum(map(len, rows)), "last": len(rows[-1])}
    sizes |= {f"line {n}": len(row) for n, row in enumerate(rows[:2])}
    given = [int(word) if re.fullmatch("[0-9]{1,9}", word) else 0 for word in rows[0][:3]]
    found: set[tuple[str, object]] = {("ending", text.endswith("\n")), *sizes.items()}
    found.add(("evenness", len({*map(len, rows[1:])}) <= 1))
    return found | {(f"{k} less {i}", n - m) for k, n in sizes.items() for i, m in enumerate(given)}


def _common_layout(seen: Sequence[Any]) -> set[tuple[str, object]]:
    """Of texts that are lines, as a program's input is."""
    is_lines = all(isinstance(each, str) and "\n" in each for each in seen if each != "")
    return set.intersection(*map(_layout, seen)) if is_lines and any(seen) else set()


def _is_balanced(text: str) -> bool:
    left = "".join(each for each in text if each in "".join(_BRACKETS))
    while (shorter := re.sub("|".join(map(re.escape, _BRACKETS)), "", left)) != left:
        left = shorter
    return not left


def _size(value: Any) -> float:
    return len(value) if isinstance(value, str | list | dict) else abs(value or 0)


def _alphabet(seen: Sequence[Any]) -> str:
    """Several letters of one case stand for them all, and so do several digits."""
    found = {character for each in seen if isinstance(each, str) for character in each}
    whole = (each for each in _CLASSES if len(found.intersection(each)) > _FEWEST)
    return "".join(sorted(found.union(*whole)))


def _words(seen: Sequence[Any]) -> list[str]:
    return [
        word for each in seen if isinstance(each, str) for word in re.findall("[A-Za-z]+", each)
    ]


def _choices(seen: Sequence[Any]) -> set[Any]:
    """Empty unless the values seem to come from a fixed set."""
    simple = [each for each in seen if type(each) in (int, float, str)]
    return {*simple} if len(simple) >= _REPEATS_OF_A_CHOICE * len({*simple}) else set()
