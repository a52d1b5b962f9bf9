"""A TOML file as a model."""

import re
import tomllib
import unicodedata
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files.nesting import check_nesting, levels
from bench_pipeline.files.text import read_text
from bench_pipeline.files.toml_lines import TOML_KEY, toml_line
from bench_pipeline.files.validation import KeyFault, Model, explained, most_telling

# tomllib takes quadratic time and memory over a dotted key, so this is looked for first.
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])(?:[ \t]*+{TOML_KEY}[ \t]*+\.){{{limits.NESTING.most}}}"


def read_toml(model: type[Model], path: Path) -> Model:
    text = read_text(path, limits.SETTINGS)
    try:
        return model.model_validate(_parsed_toml(text, path), context={"folder": path.parent})
    except ValidationError as error:
        fault = most_telling(error)
        cause = fault.get("ctx", {}).get("error")
        keys = [*fault["loc"], *(cause.keys if isinstance(cause, KeyFault) else ())]
        raise InputError.at(path, toml_line(text, keys), explained(model, fault)) from None


def _parsed_toml(text: str, path: Path) -> dict[str, Any]:
    if deep := re.search(_DEEP_KEY, text):
        raise limits.NESTING.error(path, text.count("\n", 0, deep.end()) + 1, "a key")
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise _not_toml(str(error), text, path) from None
    except RecursionError:
        raise limits.NESTING.error(path, None, "a value") from None
    except ValueError:
        raise limits.TOML_DIGITS.error(path, None, "a value") from None
    check_nesting(document, path, None)
    numbers = (each for level in levels(document) for each in level if isinstance(each, int))
    if max(map(abs, numbers), default=0) >= 10**limits.TOML_DIGITS.most:
        raise limits.TOML_DIGITS.error(path, None, "a value")
    return document


def _not_toml(message: str, text: str, path: Path) -> InputError:
    fault, _, place = message.partition(" (at ")
    line, written, found = text.count("\n"), "", ""
    if at := re.match(r"line (\d+), column (\d+)", place):
        line = int(at[1])
        written = text.split("\n")[line - 1]
        found = written[int(at[2]) - 1 :][:1]
    fix = "Text needs quotes, and a key or a [table] may be given only once."
    if "\\" in fault or "hex" in fault or "escape" in fault.lower():
        fix = "Write a path with / or in 'single quotes'."
    elif found == "`" or not found.isascii():  # pasted from a page, and often invisible
        fix = f"Remove or retype the {unicodedata.name(found, 'character').lower()} there."
    elif re.match(r"[^=]*+=\s*+\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\s*(#|$)", written):
        fix = "Write a date as year-month-day, such as 2026-03-01. Text needs quotes."
    return InputError.at(path, line, f"this is not valid TOML ({fault}). {fix}")
