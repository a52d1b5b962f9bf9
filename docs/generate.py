"""Writes the reference pages from the code: `make docs`. A test fails if they are out of date."""

import ast
import inspect
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, get_args

import typer
from pydantic import BaseModel
from pydantic.fields import FieldInfo

from bench_pipeline import limits
from bench_pipeline.cli.help import JOBS, examples_of
from bench_pipeline.cli.main import app
from bench_pipeline.config.file import Config
from bench_pipeline.config.replay import Profiles
from bench_pipeline.corpus.formats import native
from bench_pipeline.generation.recorded import AnswerLine
from bench_pipeline.languages.diagnostics import CATEGORIES, MOST_DIAGNOSTICS
from bench_pipeline.languages.profile import Profile
from bench_pipeline.languages.rendering import TEMPLATES
from bench_pipeline.recompute.folder import MAX_BUNDLE_BYTES
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.schema import Table
from bench_pipeline.tasks.kind import MAX_ANSWER_CHARACTERS
from bench_pipeline.tasks.verdicts import OUTCOMES
from bench_pipeline.verification.integrity import FLAGS
from bench_pipeline.warehouse.database import query
from bench_pipeline.warehouse.store import Warehouse

NOTICE = "<!-- Written by docs/generate.py. Change the code, and run `make docs`. -->"
_SQL_TYPES = {"string": "text", "int64": "integer", "double": "real", "date32[day]": "date"}
_DUCKDB_TYPES = {"VARCHAR": "text", "BIGINT": "integer", "DOUBLE": "real", "BOOLEAN": "bool"}


def table(heads: list[str], rows: list[list[str]]) -> str:
    lines = [heads, ["---"] * len(heads), *([cell.replace("|", r"\|") for cell in r] for r in rows)]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def setting_tables(model: type[BaseModel] = Config, path: str = "") -> Iterator[tuple[str, Any]]:
    """Each table of bench.toml, by its header."""
    for name, field in model.model_fields.items():
        if inner := nested(field):
            kind, key = str(field.annotation), path + (field.alias or name)
            key += ".NAME" if kind.startswith("dict") else ""
            yield f"[[{key}]]" if kind.startswith("tuple") else f"[{key}]", inner
            yield from setting_tables(inner, f"{key}.")


def nested(field: FieldInfo) -> type[BaseModel] | None:
    kinds = field.annotation, *get_args(field.annotation)
    return next((k for k in kinds if isinstance(k, type) and issubclass(k, BaseModel)), None)


def keys_of(model: type[BaseModel]) -> dict[str, tuple[str, FieldInfo]]:
    """Each key's field, and the docstring that follows it."""
    described = {}
    for owner in (each for each in model.__mro__ if each.__module__.startswith("bench_pipeline")):
        (definition,) = ast.parse(inspect.getsource(owner)).body
        for node, after in pairwise(definition.body):
            if isinstance(node, ast.AnnAssign) and isinstance(after, ast.Expr):
                described[node.target.id] = " ".join(after.value.value.split())
    return {
        field.alias or name: (described.get(name, ""), field)
        for name, field in model.model_fields.items()
        if not nested(field)
    }


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    return (
        ""
        if field.default_factory or field.default in (None, ())
        else f"`{json.dumps(field.default)}`"
    )


def model_keys(model: type[BaseModel]) -> Iterator[str]:
    rows = [[f"`{key}`", default_of(field), text] for key, (text, field) in keys_of(model).items()]
    rows.sort(key=lambda row: row[1] != "required")
    yield " ".join((model.__doc__ or "").split())
    yield table(["Key", "Default", "Meaning"], rows) if rows else ""


def settings_page() -> Iterator[str]:
    yield "# Settings"
    yield (
        "Every key of `bench.toml`. A relative path starts at that file. An id is lower-case "
        "letters, digits, `.`, `_` and `-`. An unknown key is an error that suggests the nearest."
    )
    for header, model in setting_tables():
        yield from (f"## `{header}`", *model_keys(model))


def sql_type(kind: object) -> str:
    return _SQL_TYPES.get(str(kind)) or re.split(r"\W", str(kind))[0]


def tables_page() -> Iterator[str]:
    yield "# Tables"
    yield (
        "Every table of [the warehouse](../warehouse/README.md). Rates are fractions, times are in "
        "UTC, units are in column names, and unknown is null. [Internal tables](#internal-tables) "
        "are listed apart, at the end."
    )
    yield from views()
    yield "## Stored tables"
    yield from described([each for each in TABLES.values() if not each.is_internal])
    yield "## Internal tables"
    yield (
        "These are the pipeline's bookkeeping. You can query them, but a later release may change "
        "or replace them, so do not build on their columns. What they hold is carried forward. "
        "The tables and macros whose names start with `_` serve the views, and may change too."
    )
    yield from described([each for each in TABLES.values() if each.is_internal])


class Start(NamedTuple):
    name: str
    kind: str
    comment: str
    # Each one's name, type and comment. A macro has none here, and a stored table has its own.
    columns: list[tuple[str, str, str]]


def start_here() -> list[Start]:
    """As an empty database describes itself."""
    with tempfile.TemporaryDirectory() as empty:
        warehouse = Warehouse(Path(empty))
        _, listed = query(warehouse, "FROM start_here")
        _, described = query(
            warehouse,
            "SELECT table_name, column_name, data_type, comment FROM duckdb_columns() "
            "ORDER BY column_index",
        )
    columns = defaultdict(list)
    for name, column, kind, comment in described:
        if name not in TABLES:
            columns[name].append((column, duckdb_type(kind), comment))
    return [Start(name, kind, comment, columns[name]) for name, kind, comment in listed]


def views() -> Iterator[str]:
    listed = start_here()
    yield "## Start here"
    yield "`bench-pipeline sql` prints this list, and [SQL](sql.md) has examples."
    yield table(
        ["Name", "Kind", "Meaning"],
        [
            [f"`{name}`" if "macro" in kind else f"[`{name}`](#{name})", kind, comment]
            for name, kind, comment, _ in listed
        ],
    )
    for each in (each for each in listed if each.columns):
        rows = [[f"`{column}`", kind, comment] for column, kind, comment in each.columns]
        yield from (f"### {each.name}", each.comment, table(["Column", "Type", "Meaning"], rows))


def duckdb_type(kind: str) -> str:
    return "list" if kind.endswith("[]") else _DUCKDB_TYPES.get(kind, kind.lower())


def described(tables: list[Table[Any]]) -> Iterator[str]:
    yield table(["Table", "One row is"], [[f"[`{t.name}`](#{t.name})", t.comment] for t in tables])
    for each in tables:
        rows = [[f"`{column}`", sql_type(kind), comment] for column, kind, comment in each.columns]
        yield f"### {each.name}"
        yield f"**Internal.** {each.comment}" if each.is_internal else each.comment
        if not each.name.startswith("public_"):  # which has the columns of its namesake
            yield table(["Column", "Type", "Meaning"], rows)


def commands() -> Iterator[tuple[str, Any]]:
    top = typer.main.get_command(app).commands
    for name in (name for names in JOBS.values() for name in names):
        inner = getattr(top[name], "commands", None)
        yield from (
            [(f"{name} {n}", each) for n, each in inner.items()] if inner else [(name, top[name])]
        )


def default_of_option(option: Any) -> str:
    if option.required:
        return "required"
    if isinstance(option.show_default, str):
        return option.show_default
    return "" if option.default in (None, "") or option.default is False else f"`{option.default}`"


def commands_page() -> Iterator[str]:
    yield "# Commands"
    yield (
        "Data goes to standard output, and progress and messages to standard error. The exit "
        "status is 0 if a command is done, 1 if a run or a check failed, and 2 for bad input. A "
        "command that prints one table takes `--format table`, `csv` or `json`; one that prints a "
        "report takes `--json`. In CSV, text that a spreadsheet would run as a formula starts "
        "with `'`."
    )
    for name, command in commands():
        examples = "\n".join(examples_of(name))
        rows = [
            [
                f"`{each.metavar if each.param_type_name == 'argument' else each.opts[0]}`",
                default_of_option(each),
                each.help or "",
            ]
            for each in command.params
        ]
        yield from (f"## {name}", command.help, f"```sh\n{examples}\n```")
        yield table(["Argument", "Default", "Meaning"], rows)


def limits_page() -> Iterator[str]:
    yield "# Limits on input"
    yield (
        "Input over a limit is refused with exit status 2, and a message that names the file, the "
        "limit and the fix. Sizes count after gzip is expanded, and blank lines count as lines. "
        "[Sandboxes](sandbox.md) has the limits on a running answer."
    )
    rows = [
        [each.subject[0].upper() + each.subject[1:], f"{each.most:,} {each.unit}", each.note]
        for each in limits.every_limit().values()
    ]
    rows.append(["A bundle", f"{MAX_BUNDLE_BYTES:,} bytes", "A larger one fails its audit unread"])
    rows.append(["One answer", f"{MAX_ANSWER_CHARACTERS:,} characters", "More is `no_answer`"])
    yield table(["Input", "At most", "Notes"], rows)
    yield (
        "Sizes and lines are counted before a file is loaded. The other limits are checked as each "
        "record is read. Input is held in memory, and near the limits it needs several gigabytes."
    )
    yield (
        "Answers and CSV may come from a pipe, such as `<(zcat answers.jsonl.gz)`, if it has a "
        "writer within 2 seconds. Devices, sockets and broken links are refused."
    )
    yield "## Measured"
    yield (
        "`python -m benchmarks.refusals` gives the command line an input over each limit, with "
        "memory capped at 1 GB. On 2 shared cores of an AMD EPYC, each is refused in under 6 CPU "
        "seconds. The slowest is gzip that expands to 500 MB."
    )


def glossary(heads: list[str], meanings: dict[str, str]) -> str:
    return table(heads, [[f"`{name}`", meaning] for name, meaning in meanings.items()])


def file_keys(model: type[BaseModel]) -> Iterator[str]:
    yield from model_keys(model)
    for header, inner in setting_tables(model):
        yield from (f"### `{header}`", *model_keys(inner))


def formats_page() -> Iterator[str]:
    yield "# Formats"
    yield "The files that you write, and the values in a verdict."
    yield "## An answers file"
    yield from model_keys(AnswerLine)
    yield (
        "A line has one of `completion`, `solution` and `response`, or a list of them for several "
        "samples. Null and `NaN` mean unknown. A line with an `error` and no answer is counted, "
        "but not graded. `model` separates several models' answers. Other keys are ignored."
    )
    yield "## Outcomes"
    yield glossary(["Outcome", "Meaning"], OUTCOMES)
    yield "## Integrity flags"
    yield "Each flag in `verdicts.flags` has its evidence. See [The judge](judge.md)."
    yield glossary(["Flag", "Raised by"], FLAGS)
    yield "## Failure classes"
    yield (
        f"The table `diagnostics` has up to {MOST_DIAGNOSTICS} compiler messages for an answer. "
        "A language profile's rules give each a class and a category. `failure_classes` ranks the "
        "classes, and counts a rejected answer once, under its first error."
    )
    yield glossary(["Category", "Meaning"], CATEGORIES)
    yield "## A native problem"
    yield "A [problem](problems.md) is a folder, whose name is its id."
    yield glossary(["File", "Holds"], native.FILES)
    yield from ("### Its settings", *model_keys(native.ProblemSettings))
    yield from ("### Its cases", *model_keys(native.CaseLine), *model_keys(native.StdioLine))
    yield "## A repository's profile"
    yield from file_keys(Profiles)
    yield "A native problem's `[project]` table takes these keys too, except `repo` and `versions`."
    yield "## A language profile"
    yield from file_keys(Profile)
    yield "### Templates"
    yield "In each, `spelt(type)` writes a type, and `nested(type)` lists it and those inside it."
    yield glossary(["File", "Holds"], TEMPLATES)


def pages() -> dict[Path, str]:
    made = {"settings": settings_page, "tables": tables_page, "commands": commands_page}
    made |= {"limits": limits_page, "formats": formats_page}
    return {
        Path(__file__).with_name(f"{name}.md"): "\n\n".join(filter(None, [NOTICE, *page()])) + "\n"
        for name, page in made.items()
    }


if __name__ == "__main__":
    for file, content in pages().items():
        file.write_text(content, "utf-8")
