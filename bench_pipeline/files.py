"""Reading the files that users bring, with errors that name the file, the line and the fix."""

import gzip
import io
import json
import os
import re
import reprlib
import select
import stat
import tempfile
import tomllib
import unicodedata
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import IO, Any, TextIO, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bench_pipeline import limits
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.limits import FileLimits, Limit

Model = TypeVar("Model", bound=BaseModel)
KeyPath = Sequence[str | int]
Records = Iterator[tuple[int, dict[str, Any]]]

_CHUNK = 1 << 20
_WRITER_WAIT_S = 2
_ONE_A_LINE = "Write one whole JSON object on each line."
_TOML_KEY = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
# tomllib takes quadratic time and memory over a dotted key, so this is looked for first.
_DEEP_TOML_KEY = rf"(?m)(?:^|[\[{{,])(?:[ \t]*+{_TOML_KEY}[ \t]*+\.){{{limits.NESTING.most}}}"


def resolved(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for whoever opens the file to report."""
    return Path(os.path.realpath(path))


@contextmanager
def opened_bytes(path: Path, limit: Limit) -> Iterator[IO[bytes]]:
    """A file that can be read twice. A pipe is copied for that, up to the limit."""
    try:
        if stat.S_IFMT(path.stat().st_mode) in (stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK):
            raise InputError.at(path, None, "it is a device or a socket. Name a file.")
        with ExitStack() as stack:
            # Or opening a pipe that has no writer would wait for ever.
            file: IO[bytes] = stack.enter_context(
                open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))
            )
            if not file.seekable():
                file = _drained(path, file, stack.enter_context(tempfile.TemporaryFile()), limit)
            yield file
    except FileNotFoundError:
        raise InputError.at(path, None, f"there is no such file. {_nearest(path)}") from None
    except OSError as error:
        fault = f"it cannot be read: {error.strerror or error}. Check the path."
        raise InputError.at(path, None, fault) from None


def _drained(path: Path, pipe: IO[bytes], copy: IO[bytes], limit: Limit) -> IO[bytes]:
    select.select([pipe], [], [], _WRITER_WAIT_S)
    os.set_blocking(pipe.fileno(), True)
    while copy.write(pipe.read(_CHUNK)):
        limit.check(copy.tell(), path)
    if not copy.tell():
        raise InputError.at(path, None, "it is a pipe with nothing to read. Save it as a file.")
    copy.seek(0)
    return copy


def _nearest(path: Path) -> str:
    with suppress(OSError):
        if path.is_symlink():
            return f"It is a link to {path.readlink()}, which is gone."
        names = {each.name.lower(): each.name for each in path.parent.iterdir()}
        for name in get_close_matches(path.name.lower(), names, n=1, cutoff=0.75):
            return f"Check the path, or rename {names[name]!r} if that is the one."
    return "Check the path."


@contextmanager
def _opened(path: Path, limit: Limit) -> Iterator[TextIO]:
    with opened_bytes(path, limit) as file:
        expanded: Any = gzip.open(file) if path.suffix.lower() == ".gz" else file  # noqa: SIM115
        try:
            with io.TextIOWrapper(expanded, encoding="utf-8-sig") as text:
                yield text
        except UnicodeDecodeError:
            fix = "Save it as UTF-8; a compressed file must be gzip and be named *.gz."
            raise InputError.at(path, None, f"it is not UTF-8 text. {fix}") from None
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            fix = "Copy it again, or drop .gz from its name if it is plain text."
            fault = f"it is not a whole gzip file ({error})."
            raise InputError.at(path, None, f"{fault} {fix}") from None


def _measure(path: Path, file: TextIO, kind: FileLimits) -> int:
    """Counting is far faster than parsing, and holds nothing, so it goes first."""
    if not (is_gzip := isinstance(file.buffer, gzip.GzipFile)):
        kind.size.check(os.fstat(file.fileno()).st_size, path)
    size = n_lines = length = 0
    while chunk := file.buffer.read(min(_CHUNK, kind.line.most)):
        size += len(chunk)
        kind.size.check(size, path)
        if is_gzip:
            limits.GZIP.check(size, path)
        end = b"\n" if b"\n" in chunk else b"\r"
        first = chunk.find(end)
        length += len(chunk) if first < 0 else first
        kind.line.check(length, path, n_lines + 1, "the line")
        if first >= 0:
            n_lines, length = n_lines + chunk.count(end), len(chunk) - chunk.rfind(end) - 1
        kind.lines.check(n_lines + bool(length), path)
    file.seek(0)
    return size


def check_together(folder: Path, paths: Iterable[Path], kind: FileLimits) -> None:
    """Files that stand for one have its limit on size between them."""
    size = 0
    for path in paths:
        with _opened(path, kind.size) as file:
            size += _measure(path, file, kind)
        kind.size.check(size, folder)


def read_start(path: Path) -> str:
    with _opened(path, limits.PROBLEMS.size) as file:
        return file.read(_CHUNK)


def read_text(path: Path, limit: Limit = limits.TEXT, kind: FileLimits | None = None) -> str:
    """`kind` limits its lines too."""
    with _opened(path, limit) as file:
        _measure(path, file, kind._replace(size=limit) if kind else FileLimits.on_size(limit))
        return file.read()


def read_jsonl(path: Path, kind: FileLimits = limits.PROBLEMS) -> Records:
    """Each object with its line number."""
    with _opened(path, kind.size) as file:
        _measure(path, file, kind)
        yield from _lines(path, file)


def read_records(path: Path, kind: FileLimits = limits.PROBLEMS) -> Records:
    """JSON lines, or one JSON array of objects, whatever the file is named."""
    with _opened(path, kind.size) as file:
        is_array = file.read(_CHUNK).lstrip().startswith("[")
        file.seek(0)
        if is_array:
            _measure(path, file, FileLimits.on_size(limits.TEXT))
            yield from _items(path, file.read(), kind.lines._replace(unit="items"))
        else:
            _measure(path, file, kind)
            yield from _lines(path, file)


def _lines(path: Path, file: TextIO) -> Records:
    for number, line in enumerate(file, start=1):
        if line.isspace():
            continue
        try:
            record = parse_json(line.removeprefix("\ufeff"), path, number)  # joined files have many
        except json.JSONDecodeError as error:
            raise InputError.at(path, number, f"{_not_json(error)} {_ONE_A_LINE}") from None
        if not isinstance(record, dict):
            raise InputError.at(path, number, f"this is not a JSON object. {_ONE_A_LINE}")
        yield number, record


def _items(path: Path, text: str, most: Limit) -> Records:
    _check_values(text, path, None)
    position, line, counted_to = text.index("[") + 1, 1, 0
    gap, decoder, items = re.compile(r"[\s,]*"), json.JSONDecoder(), []
    while not text.startswith("]", position := gap.match(text, position).end()):  # type: ignore[union-attr]
        line, counted_to = line + text.count("\n", counted_to, position), position
        try:
            record, position = decoder.raw_decode(text, position)
        except json.JSONDecodeError as error:
            raise InputError.at(path, error.lineno, f"{_not_json(error)} Mend it.") from None
        except (RecursionError, ValueError) as error:
            raise _past_pythons_limit(error, path, line) from None
        if not isinstance(record, dict):
            raise InputError.at(path, line, f"this is not a JSON object. {_ONE_A_LINE}")
        items.append((line, record))
        most.check(len(items), path)
    if text[position + 1 :].strip():
        fault = "more follows the end of the array. Join it all into one array."
        raise InputError.at(path, text.count("\n", 0, position) + 1, fault)
    for line, record in items:
        _check_nesting(record, path, line)
        yield line, record


def parse_json(text: str, path: Path, line: int | None = None) -> Any:
    """`json.loads` within the limits. It raises JSONDecodeError as that does."""
    _check_values(text, path, line)
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        raise
    except (RecursionError, ValueError) as error:
        raise _past_pythons_limit(error, path, line) from None
    if text.count("[") + text.count("{") > limits.NESTING.most:
        _check_nesting(value, path, line)
    return value


def _not_json(error: json.JSONDecodeError) -> str:
    return f"this is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."


def _past_pythons_limit(error: Exception, path: Path, line: int | None) -> InputError:
    limit = limits.NESTING if isinstance(error, RecursionError) else limits.JSON_DIGITS
    return limit.error(path, line, "a value")


def _check_values(text: str, path: Path, line: int | None) -> None:
    """Parsed, `{},` takes 24 times its size, so a limit on size does not bound memory."""
    if len(text) <= limits.JSON_VALUES.most:
        return
    n_values, is_quoted, escape = 0, False, ""
    for start in range(0, len(text), _CHUNK):
        chunk = (escape + text[start : start + _CHUNK]).replace("\\\\", "")
        parts = chunk.replace('\\"', "").split('"')
        n_values += sum(map("".join(parts[is_quoted::2]).count, ",[{"))
        limits.JSON_VALUES.check(n_values, path, line)
        is_quoted ^= len(parts) % 2 == 0
        escape = "\\" * chunk.endswith("\\")


def _levels(value: Any) -> Iterator[list[Any]]:
    """The value, then what it holds, then what those hold, and so on."""
    level = [value]
    while level:
        yield level
        level = [
            item
            for each in level
            if isinstance(each, (list, dict))
            for item in (each.values() if isinstance(each, dict) else each)
        ]


def _check_nesting(value: Any, path: Path, line: int | None) -> None:
    limits.NESTING.check(sum(1 for _ in _levels(value)) - 1, path, line, "a value")


def validated(model: type[Model], record: dict[str, Any], path: Path, line: int | None) -> Model:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        raise InputError.at(path, line, _explained(model, _most_telling(error))) from None


def read_toml(model: type[Model], path: Path) -> Model:
    text = read_text(path, limits.SETTINGS)
    try:
        return model.model_validate(_parsed_toml(text, path), context={"folder": path.parent})
    except ValidationError as error:
        fault = _most_telling(error)
        cause = fault.get("ctx", {}).get("error")
        keys = [*fault["loc"], *(cause.keys if isinstance(cause, KeyFault) else ())]
        raise InputError.at(path, toml_line(text, keys), _explained(model, fault)) from None


def _parsed_toml(text: str, path: Path) -> dict[str, Any]:
    if deep := re.search(_DEEP_TOML_KEY, text):
        raise limits.NESTING.error(path, text.count("\n", 0, deep.end()) + 1, "a key")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), text, path) from None
    except RecursionError:
        raise limits.NESTING.error(path, None, "a value") from None
    except ValueError:
        raise limits.TOML_DIGITS.error(path, None, "a value") from None
    _check_nesting(document, path, None)
    numbers = (each for level in _levels(document) for each in level if isinstance(each, int))
    if max(map(abs, numbers), default=0) >= 10**limits.TOML_DIGITS.most:
        raise limits.TOML_DIGITS.error(path, None, "a value")
    return document


def _not_toml(message: str, text: str, path: Path) -> InputError:
    fault, _, place = message.partition(" (at ")
    line, found = text.count("\n"), ""
    if at := re.match(r"line (\d+), column (\d+)", place):
        line = int(at[1])
        found = text.split("\n")[line - 1][int(at[2]) - 1 :][:1]
    fix = "Text needs quotes, and a key or a [table] may be given only once."
    if "\\" in fault or "hex" in fault or "escape" in fault.lower():
        fix = "Write a path with / or in 'single quotes'."
    elif found == "`" or not found.isascii():  # pasted from a page, and often invisible
        fix = f"Remove or retype the {unicodedata.name(found, 'character').lower()} there."
    return InputError.at(path, line, f"this is not valid TOML ({fault}). {fix}")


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
    given = _shortened(fault["input"])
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


def _shortened(value: object) -> str:
    # YAML's aliases can make a value whose whole text would fill the memory.
    return (reprlib.repr(value) if isinstance(value, list | dict) else repr(value))[:60]


def _keys(model: type[BaseModel], path: KeyPath) -> list[str]:
    fields = {field.alias or name: field for name, field in model.model_fields.items()}
    for position, part in enumerate(path):
        if part in fields:
            annotation = fields[str(part)].annotation
            for inner in (annotation, *get_args(annotation)):
                if isinstance(inner, type) and issubclass(inner, BaseModel):
                    return _keys(inner, path[position + 1 :])
    return list(fields)
