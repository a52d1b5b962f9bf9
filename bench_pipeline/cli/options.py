"""Options that mean the same in every command that takes them."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer


class SandboxChoice(StrEnum):
    AUTO = "auto"
    DOCKER = "docker"
    LANDLOCK = "landlock"
    LOCAL = "local"
    NONE = "none"


class Tests(StrEnum):
    BASE = "base"
    PLUS = "plus"


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


HERE = Path()
ProjectOption = Annotated[
    Path, typer.Option("--project", metavar="DIR", help="The folder that holds bench.toml.")
]
SandboxOption = Annotated[
    SandboxChoice | None,
    typer.Option(
        "--sandbox",
        case_sensitive=False,
        help="Where answers run. auto tries local, docker and landlock; none has no isolation.",
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="How to print the result.")
]
LanguageOption = Annotated[
    str | None, typer.Option("--language", metavar="ID", help="A language's id, such as rust.")
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
RunDateOption = Annotated[
    str | None,
    typer.Option(
        "--date", metavar="YYYY-MM-DD", help="The run date.", show_default="today, in UTC"
    ),
]
NightOption = Annotated[
    str | None,
    typer.Option("--date", metavar="YYYY-MM-DD", help="The run date.", show_default="the latest"),
]


class Task(StrEnum):
    PROJECT = "project"
    TEST = "test"


ReposOption = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="The folder of repository tasks' clones, as DIR/OWNER/NAME."),
]
