"""Reading the files that users bring, with errors that name the file, the line and the fix."""

import gzip
import json
import re
import tomllib
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bench_pipeline.errors import InputError, suggestion

MAX_LINE_CHARACTERS = 64_000_000
MAX_FILE_CHARACTERS = 2_000_000_000

Model = TypeVar("Model", bound=BaseModel)
KeyPath = Sequence[str | int]


@contextmanager
def _opened(path: Path) -> Iterator[TextIO]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except FileNotFoundError:
        raise InputError.at(path, None, "there is no such file. Check the path.") from None
    except UnicodeDecodeError:
        fix = "Save it as UTF-8; a compressed file must be gzip and be named *.gz."
        raise InputError.at(path, None, f"it is not UTF-8 text. {fix}") from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        fix = "Copy it again, or drop .gz from its name if it is plain text."
        raise InputError.at(path, None, f"it is not a whole gzip file ({error}). {fix}") from None
    except OSError as error:
        raise InputError.at(path, None, f"it cannot be read: {error.strerror}.") from None


def read_text(path: Path) -> str:
    with _opened(path) as file:
        text = file.read(MAX_LINE_CHARACTERS + 1)
    if len(text) > MAX_LINE_CHARACTERS:
        raise InputError.at(path, None, f"it has over {MAX_LINE_CHARACTERS:,} characters.")
    return text


def read_jsonl(path: Path, most: int = MAX_LINE_CHARACTERS) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each object with its line number. A line may have up to `most` characters."""
    total = 0
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(most + 1), ""), start=1):
            total += len(line)
            if len(line) > most:
                raise InputError.at(path, number, f"the line has over {most:,} characters.")
            if total > MAX_FILE_CHARACTERS:
                limit = f"the file has over {MAX_FILE_CHARACTERS:,} characters. Split it."
                raise InputError.at(path, number, limit)
            if line.strip():
                yield number, _json_object(path, number, line)


def read_records(
    path: Path, most: int = MAX_LINE_CHARACTERS
) -> Iterator[tuple[int, dict[str, Any]]]:
    """JSON lines, or one JSON array of objects in a file that is named *.json."""
    if ".json" not in (suffix.lower() for suffix in path.suffixes[-2:]):
        yield from read_jsonl(path, most)
        return
    text = read_text(path)
    if not text.lstrip().startswith("["):
        yield from read_jsonl(path, most)
        return
    position, line, counted_to = text.index("[") + 1, 1, 0
    gap = re.compile(r"[\s,]*")
    while not text.startswith("]", position := gap.match(text, position).end()):  # type: ignore[union-attr]
        line, counted_to = line + text.count("\n", counted_to, position), position
        try:
            record, position = json.JSONDecoder().raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            fault = f"this is not valid JSON ({getattr(error, 'msg', 'too deep or too long')})."
            raise InputError.at(path, getattr(error, "lineno", line), fault) from None
        if not isinstance(record, dict):
            raise InputError.at(path, line, "this item of the array is not a JSON object.")
        yield line, record


def _json_object(path: Path, number: int, line: str) -> dict[str, Any]:
    fix = "Write one whole JSON object on each line."
    try:
        record = json.loads(line.removeprefix("\ufeff"))  # files that were joined have several
    except json.JSONDecodeError as error:
        fault = f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
        raise InputError.at(path, number, f"{fault}. {fix}") from None
    except (RecursionError, ValueError):
        raise InputError.at(path, number, "a value is too deeply nested or too long.") from None
    if not isinstance(record, dict):
        raise InputError.at(path, number, f"this is not a JSON object. {fix}")
    return record


def validated(model: type[Model], record: dict[str, Any], path: Path, line: int | None) -> Model:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        raise InputError.at(path, line, _explained(model, _most_telling(error))) from None


def read_toml(model: type[Model], path: Path) -> Model:
    text = read_text(path)
    try:
        return model.model_validate(tomllib.loads(text), context={"folder": path.parent})
    except tomllib.TOMLDecodeError as error:
        fault, _, place = str(error).partition(" (at ")
        line = int(found[1]) if (found := re.match(r"line (\d+)", place)) else text.count("\n")
        fix = "Text needs quotes, and a key or a [table] may be given only once."
        if "\\" in fault or "hex" in fault or "escape" in fault.lower():
            fix = "Write a path with / or in 'single quotes'."
        raise InputError.at(path, line, f"this is not valid TOML ({fault}). {fix}") from None
    except ValidationError as error:
        fault_found = _most_telling(error)
        cause = fault_found.get("ctx", {}).get("error")
        keys = [*fault_found["loc"], *(cause.keys if isinstance(cause, KeyFault) else ())]
        raise InputError.at(path, toml_line(text, keys), _explained(model, fault_found)) from None
    except (RecursionError, ValueError):
        raise InputError.at(path, None, "a value is too deeply nested or too long.") from None


class KeyFault(ValueError):
    """Raised by a validator that looks at several keys, to say which one is at fault."""

    def __init__(self, message: str, *keys: str | int) -> None:
        super().__init__(message)
        self.keys = keys


def toml_line(text: str, keys: KeyPath) -> int | None:
    """The line that sets as much of the path of keys as any line does."""
    seen: dict[str, int] = {}
    table: list[str | int] = []
    best, best_depth = None, 0
    for number, line in enumerate(text.split("\n"), start=1):
        if header := re.match(r"\s*(\[\[?)\s*([\w.\"-]+)\s*\]", line):
            table = []
            for name in header[2].replace('"', "").split("."):
                if header[1] == "[[" and name == header[2].rpartition(".")[2]:
                    seen[name] = seen.get(name, -1) + 1
                table += [name, seen[name]] if name in seen else [name]
            place = table
        elif key := re.match(r"\s*\"?([\w -]+?)\"?\s*[=.]", line):
            place = [*table, key[1]]
        else:
            continue
        depth = min(len(place), len(keys))
        if depth > best_depth and place[:depth] == list(keys[:depth]):
            best, best_depth = number, depth
    return best


def _most_telling(error: ValidationError) -> ErrorDetails:
    # A misspelt key is also a missing one, and the misspelling says more.
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def _explained(model: type[BaseModel], fault: ErrorDetails) -> str:
    key = next(
        (part for part in reversed(fault["loc"]) if isinstance(part, str) and part != "[key]"), None
    )
    given = repr(fault["input"])[:60]
    match fault["type"]:
        case "extra_forbidden":
            return f"unknown key {key!r}. {suggestion(str(key), _keys(model, fault['loc'][:-1]))}"
        case "missing":
            return f"{key!r} is missing. Add it."
        case "value_error":
            return str(fault["ctx"]["error"])
        case "list_type" | "tuple_type" if isinstance(fault["input"], dict):
            return f"write [[{key}]], with two brackets, above each one."
        case "list_type" | "tuple_type":
            return f"{key!r} must be a list. Put it in square brackets: [{given}]."
        case "dict_type" if key == "answers":
            return f"'answers' names a file for each suite. Write {{ SUITE = {given} }}."
        case kind if kind.startswith("date_"):
            return f"{key!r} is {given}. Write the date as year-month-day, such as 2026-03-01."
    return f"{key!r} is {given}, but {fault['msg'].replace('Input', 'it', 1)}."


def _keys(model: type[BaseModel], path: KeyPath) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for position, part in enumerate(path):
        if part in fields:
            annotation = fields[str(part)].annotation
            for inner in (annotation, *get_args(annotation)):
                if isinstance(inner, type) and issubclass(inner, BaseModel):
                    return _keys(inner, path[position + 1 :])
    return list(fields)
