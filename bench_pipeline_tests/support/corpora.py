"""Small native and humaneval-vox corpora, and the `corpus` commands."""

import json

from bench_pipeline.corpus.formats.loading import load_whole, subset
from bench_pipeline.languages.registry import Languages
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import cli, write_jsonl

CLAMP = "def clamp(n: int) -> int:\n    if n > 10:\n        return 10\n    return n\n"


def corpus(folder, *arguments, status=0):
    return cli("corpus", *arguments, "--project", folder, status=status)


def native_problem(suite, name, cases=((3, 3), (50, 10)), statement=None, **settings):
    (folder := suite / name).mkdir(parents=True)
    defaults = {"signature": "clamp(n: int) -> int", "added_at": "2026-01-10", "provenance": "test"}
    lines = (f"{key} = {json.dumps(value)}\n" for key, value in (defaults | settings).items())
    (folder / "problem.toml").write_text("".join(lines))
    (folder / "statement.md").write_text(statement or f"Clamp {name}.")
    (folder / "reference.py").write_text(CLAMP)
    write_jsonl(folder / "cases.jsonl", [{"args": [n], "expected": want} for n, want in cases])
    return folder


def with_suites(folder, *suites):
    """Writes bench.toml. Its entry is never run."""
    folder.mkdir(exist_ok=True)
    tables = "".join(
        "[[suite]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in suite.items())
        for suite in suites
    )
    entry = f'[[entry]]\nid = "e"\nmodel = "m"\nanswers = {{ {suites[0]["id"]} = "e.jsonl" }}\n'
    header = '[benchmark]\nname = "Test"\nstart_date = 2026-01-01\n'
    (folder / "bench.toml").write_text(header + tables + entry)
    return folder


def problems_of(folder, index=0):
    project = Project.load(folder)
    return {each.id: each for each in project.problems(project.config.suites[index])}


def sides(folder, index=0):
    return {name: each.split for name, each in problems_of(folder, index).items()}


def vox_corpus(folder, fixtures):
    """`fixtures` gives each id whether it is training-eligible."""
    folder.mkdir(parents=True)
    manifest = "fixtures:\n"
    for name, is_eligible in fixtures.items():
        function = f"fn f(n: int) to int {{\n    return n + {int(name)}\n}}\n"
        (folder / f"{name}.toml").write_text(
            f'[problem]\nprompt = "Add {name}."\nsignature = "fn f(n: int) to int"\n'
        )
        (folder / f"{name}.vox").write_text(function)
        (folder / f"{name}.tests.vox").write_text(
            f'{function}fn main() to str {{\n    assert(f(0) == {int(name)})\n    return "ok"\n}}\n'
        )
        files = f"{{spec: {name}.toml, reference: {name}.vox, tests: {name}.tests.vox}}"
        manifest += (
            f'  - {{id: "{name}", training_eligible: {str(is_eligible).lower()}, '
            f'added_at: "2026-01-10", files: {files}}}\n'
        )
    (folder / "manifest.v1.yaml").write_text(manifest)
    return folder


def load_suite(suite):
    return subset(suite, load_whole(suite, Languages({})))
