"""The kinds of value that settings have."""

import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PlainSerializer,
    SerializationInfo,
    ValidationInfo,
)

from bench_pipeline.errors import suggestion


def id_like(text: str) -> str:
    """Empty if nothing of the text can be in an id."""
    return re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-_")[:100]


def _checked_id(text: str) -> str:
    if not re.fullmatch(r"[a-z0-9][a-z0-9._-]{0,99}", text) or ".." in text:
        usable = id_like(text) or "my-model"
        raise ValueError(
            f"{text!r} cannot be an id. Use lower-case letters, digits, '.', '_' and '-', "
            f"such as {usable!r}."
        )
    return text


def _checked_variable(name: str) -> str:
    # The value is not repeated in the message, because it may be a key.
    if not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]{0,63}", name):
        raise ValueError("give the name of an environment variable here, never a key itself.")
    return name


def _checked_url(url: str) -> str:
    if not re.match(r"https?://(\[[\da-fA-F:.]+\]|[^/@?#\s:\[\]]+)(:\d{1,5})?(/[^?#\s]*)?$", url):
        raise ValueError(
            "write the URL like http://127.0.0.1:8080/v1, with no password or query in it."
        )
    return url.rstrip("/")


def _named(value: object) -> object:
    if isinstance(value, str) and (not value.strip() or "\0" in value):
        raise ValueError("this is not a path. Name a file or a folder.")
    return value


def _beside_file(path: Path, info: ValidationInfo) -> Path:
    home = path.expanduser() if path.parts[:1] == ("~",) else path
    return Path((info.context or {}).get("folder", "")) / home


def _from_folder(path: Path, info: SerializationInfo) -> str:
    """The reverse of `_beside_file`, if the context has the folder."""
    folder = (info.context or {}).get("folder")
    return str(path.relative_to(folder) if folder and path.is_relative_to(folder) else path)


def _utc_day(value: object) -> object:
    """The day in UTC of a moment, so that the host's time zone cannot move it."""
    if isinstance(value, int | float) or (isinstance(value, str) and value.isdecimal()):
        raise ValueError(f"{value} is not a date. Write year-month-day, such as 2026-03-01.")
    if isinstance(value, str) and re.match(r"\d{4}-\d\d-\d\d[T ]", value):
        value = datetime.fromisoformat(value)
    if isinstance(value, datetime) and 1 < value.year < 9999:
        return (value.astimezone(UTC) if value.tzinfo else value).date()
    return value


def _task_id(value: object) -> object:
    """An id that has passed through a data frame comes back as 12.0."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    return str(value).strip() if type(value) in (str, int, float) else value


def folded(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def one_of(noun: str, names: Sequence[str]) -> Callable[[object], str]:
    """Reads a choice in any letter case, with a space or `_` for `-`."""

    def chosen(value: object) -> str:
        if (name := re.sub(r"[\s_]", "-", str(value).strip().lower())) not in names:
            raise ValueError(f"there is no {noun} {value!r}. {suggestion(name, names)}")
        return name

    return chosen


Id = Annotated[str, AfterValidator(_checked_id)]
Day = Annotated[date, BeforeValidator(_utc_day)]
FilePath = Annotated[
    Path,
    BeforeValidator(_named),
    AfterValidator(_beside_file),
    PlainSerializer(_from_folder, when_used="json"),
]
VariableName = Annotated[str, AfterValidator(_checked_variable)]
Url = Annotated[str, AfterValidator(_checked_url)]
Name = Annotated[str, BeforeValidator(folded)]
TaskId = Annotated[str, Field(min_length=1), BeforeValidator(_task_id)]


class Table(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)
