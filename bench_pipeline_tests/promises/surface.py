"""The names that the user docs show, and that programs may therefore depend on.

At a release, list them with `python -m bench_pipeline_tests.promises.surface`.
"""

import re
from pathlib import Path

import bench_pipeline
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline_tests.support.needs import CHECKOUT
from docs import generate

LAST_RELEASE = Path(__file__).with_name("last_release.txt")


def in_the_reference():
    """Each command with its flags, and so on. The reference pages are made from the same code."""
    for name, command in generate.commands():
        yield f"command {name}", [o for each in command.params for o in each.opts if "--" in o]
    for header, model in generate.setting_tables():
        yield f"settings {header}", [*generate.keys_of(model)]
    for name, table in TABLES.items():
        if not table.is_internal:
            yield f"table {name}", [f"{c.name}:{generate.sql_type(c.type)}" for c in table.columns]
    for each in generate.start_here():
        if each.name not in TABLES:
            yield f"sql {each.name}", [f"{name}:{kind}" for name, kind, _ in each.columns]


def in_the_code():
    definitions = build_definitions(Project.load(CHECKOUT))
    yield "assets", sorted(s.key.to_user_string() for s in definitions.resolve_all_asset_specs())
    yield "jobs", [each.name for each in definitions.jobs]
    yield "schedules", [each.name for each in definitions.schedules]
    yield "python", bench_pipeline.__all__


def documented(pages):
    code = re.findall(r"(?s)```.*?```|`.*?`", "\n".join(page.read_text() for page in pages))
    words = set(re.findall(r"\w+", " ".join(code)))
    yield from in_the_reference()
    yield from ((kind, [name for name in names if name in words]) for kind, names in in_the_code())


def released():
    lines = (line.partition(" =") for line in LAST_RELEASE.read_text().splitlines())
    return {subject: names.split() for subject, _, names in lines}


def write(subjects):
    LAST_RELEASE.write_text("".join(f"{' '.join([s, '=', *names])}\n" for s, names in subjects))


if __name__ == "__main__":
    write(
        documented(
            [CHECKOUT / "README.md", *CHECKOUT.glob("docs/*.md"), *CHECKOUT.glob("*/README.md")]
        )
    )
