"""Checking a record against a model, and saying in plain words what is wrong with it."""

import reprlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from bench_pipeline.errors import InputError, suggestion

Model = TypeVar("Model", bound=BaseModel)
KeyPath = Sequence[str | int]


class KeyFault(ValueError):
    """Raised by a validator that looks at several keys, to say which one is at fault."""

    def __init__(self, message: str, *keys: str | int) -> None:
        super().__init__(message)
        self.keys = keys


def validated(model: type[Model], record: dict[str, Any], path: Path, line: int | None) -> Model:
    try:
        return model.model_validate(record)
    except ValidationError as error:
        raise InputError.at(path, line, explained(model, most_telling(error))) from None


def most_telling(error: ValidationError) -> ErrorDetails:
    # A misspelt key is also a missing one, and the misspelling says more.
    return min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")


def explained(model: type[BaseModel], fault: ErrorDetails) -> str:
    key = next(
        (part for part in reversed(fault["loc"]) if isinstance(part, str) and part != "[key]"), None
    )
    given = _shortened(fault["input"])
    match fault["type"]:
        case "extra_forbidden":
            return f"unknown key {key!r}. {_meant(model, str(key), fault['loc'][:-1])}"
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


def _meant(model: type[BaseModel], key: str, table: KeyPath) -> str:
    """It may be misspelt, or under the wrong heading."""
    tops = _keys(model, ())
    # A setting that is not a table gives the top's own keys.
    homes = [top for top in tops if (keys := _keys(model, (top,))) != tops and key in keys]
    elsewhere = f" The table {homes[0]!r} has that key." if len(homes) == 1 else ""
    return suggestion(key, _keys(model, table)) + elsewhere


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
