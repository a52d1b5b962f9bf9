"""`sweep` in an [[entry]]: one table that stands for an ordinary entry at each of some values."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import date
from difflib import get_close_matches
from typing import Any, NamedTuple

from bench_pipeline.config.agents import PLACEHOLDERS
from bench_pipeline.config.placeholders import PLACEHOLDER, placeholders
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.files import KeyFault
from bench_pipeline.files.nesting import levels

# Every pair of entries is tested and shown, so a board grows with the square of this.
MOST_CHECKPOINTS = 100
_LONGEST_LABEL = 60
# These place a checkpoint on its curve.
_OF_THE_CURVE = ("id", "base", "sweep")
_NAME_THEM = "Name the checkpoints in a first list of your own, such as step = [100, 200]."

Keys = dict[str, Any]


class Checkpoint(NamedTuple):
    sweep: str
    # The name of the sweep's first list, and this checkpoint's value in it, as its id ends.
    swept: str
    label: str
    base: str | None


def checkpoints_of(table: Keys, settings: Collection[str]) -> Iterator[Keys]:
    """The table of each checkpoint, in whose `sweep` only its own label is left.

    An id comes of its own value and not of its place, so adding a checkpoint moves no other.
    """
    lists = _checked_lists(table, settings)
    shared = {key: value for key, value in table.items() if key != "sweep"}
    first, seen = next(iter(lists)), set()
    for values in zip(*lists.values(), strict=True):
        own = dict(zip(lists, values, strict=True))
        if (label := _label(first, own[first])) in seen:
            fault = f"two values of `{first}` give the id {table['id']}-{label}."
            raise KeyFault(f"{fault} Remove one. Or: {_NAME_THEM}", "sweep", first)
        seen.add(label)
        names = {name.lower(): value for name, value in own.items() if name not in settings}
        keys = shared | {name: value for name, value in own.items() if name in settings}
        keys = {key: _filled(value, names, key == "extra_body") for key, value in keys.items()}
        keys |= {"id": f"{table['id']}-{label}", "sweep": {first: [label]}}
        if keys.get("base") == keys["id"]:  # the others are measured against this one
            del keys["base"]
        yield keys


def not_one_entry(sweep: str, checkpoints: Sequence[str]) -> InputError:
    fix = f"Name one of its checkpoints: {abbreviated(checkpoints)}."
    return InputError(f"{sweep!r} is a sweep. {fix}")


def _checked_lists(table: Keys, settings: Collection[str]) -> dict[str, list[Any]]:
    lists = table["sweep"]
    if not isinstance(lists, dict) or not lists:
        example = 'sweep = { model = ["first", "second"] }'
        raise KeyFault(f"say what is swept, like {example}.", "sweep")
    for key in ("id", "base"):
        if not isinstance(text := table.get(key, ""), str) or placeholders(text):
            fix = "Write it as plain text. A checkpoint's value is added to the id for you."
            raise KeyFault(f"a sweep has one `{key}`. {fix}", key)
    if "id" not in table:
        raise KeyFault("'id' is missing. Add it.")
    first = next(iter(lists))
    for name, values in lists.items():
        if fault := _fault_of_list(name, values, first, lists[first]) or (
            _fault_of_setting(name, table)
            if name in settings
            else _fault_of_own_name(name, table, settings)
        ):
            raise KeyFault(fault, "sweep", name)
    if len(lists) > 1 and first in settings:
        fault = "the lists of a sweep are paired item by item, and do not make a grid."
        raise KeyFault(f"{fault} {_NAME_THEM}", "sweep")
    return lists


def _fault_of_list(name: str, values: object, first: str, firsts: list[Any]) -> str | None:
    if not isinstance(values, list) or not values:
        return f"`{name}` needs a list, in square brackets, with a value for each checkpoint."
    if len(values) > MOST_CHECKPOINTS:
        return f"a sweep has at most {MOST_CHECKPOINTS} checkpoints. Shorten `{name}`."
    if len(values) != len(firsts):
        fault = f"`{first}` has {len(firsts)} values, and `{name}` has {len(values)}."
        return f"{fault} The lists are paired item by item, so give them the same length."
    return None


def _fault_of_setting(name: str, table: Keys) -> str | None:
    if name in _OF_THE_CURVE:
        return f"`{name}` cannot be swept. Set it once, beside `sweep`."
    return f"`{name}` is both set and swept. Remove one." if name in table else None


def _fault_of_own_name(name: str, table: Keys, settings: Collection[str]) -> str | None:
    lists, spelt = table["sweep"], f"{{{{{name}}}}}"
    if not PLACEHOLDER.fullmatch(spelt) or ("agent" in table and name.lower() in PLACEHOLDERS):
        return f"{name!r} cannot be a placeholder here. Choose a word such as `step`."
    texts = (each for level in levels(table) for each in level if isinstance(each, str))
    if any(name.lower() in placeholders(text) for text in texts):
        return None
    fault = f"`{name}` is not a setting, and no setting contains {spelt}."
    if nearest := get_close_matches(name.lower(), settings, n=1, cutoff=0.8):
        return f"{fault} Did you mean {nearest[0]!r}?"
    if len(lists) > 1 and name == next(iter(lists)):
        return None  # it only names the checkpoints
    return f"{fault} Put that in `model`, or wherever the checkpoints differ."


def _label(name: str, value: object) -> str:
    """Of a path, only the last part, because an id is published."""
    if name == "answers" and isinstance(value, dict) and value:
        value = re.sub(r"(?i)\.\w+(\.gz)?$", "", str(next(iter(value.values()))))
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    text = str(value).lower() if isinstance(value, str | int | float | date) else ""
    last = re.split(r"[/\\]", text.rstrip("/\\"))[-1]
    label = re.sub(r"[^a-z0-9._-]+|\.{2,}", "-", last)
    if not re.search("[a-z0-9]", label) or len(label) > _LONGEST_LABEL:
        raise KeyFault(f"a value of `{name}` cannot go in an id. {_NAME_THEM}", "sweep", name)
    return label


def _filled(value: Any, names: Mapping[str, Any], is_typed: bool) -> Any:
    """An agent's placeholders stay. If `is_typed`, a lone placeholder keeps its value's type."""
    if isinstance(value, dict):
        return {key: _filled(each, names, is_typed) for key, each in value.items()}
    if isinstance(value, list):
        return [_filled(each, names, is_typed) for each in value]
    if not isinstance(value, str):
        return value
    if is_typed and (whole := PLACEHOLDER.fullmatch(value)):
        return names.get(whole[1].lower(), value)
    return PLACEHOLDER.sub(lambda found: str(names.get(found[1].lower(), found[0])), value)
