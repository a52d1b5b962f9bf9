"""A registered night with held-out problems, graded for real, and ways to release it."""

import json
from dataclasses import replace

from typer.testing import CliRunner

from bench_pipeline.cli.main import app
from bench_pipeline.night.commands.registering import register
from bench_pipeline.night.commands.releasing import send_release
from bench_pipeline.project import Project
from bench_pipeline.releases.targets import Target
from bench_pipeline.tables.releases import RECEIPTS
from bench_pipeline_tests.support.needs import need_sandbox
from bench_pipeline_tests.support.projects import (
    BAD,
    GOOD,
    HEADER,
    quietly,
    recorded,
    run_stages,
    task,
    write_jsonl,
)

TARGETS = ("huggingface", "zenodo", "software-heritage", "every-eval-ever")
HOSTILE = 'Lab: "x" <script>alert(1)</script> [a](http://127.0.0.1/)\n---\n# {{ 7*7 }} | é'
IDS = [f"t{n}" for n in range(12)]
SETTINGS = """
[publication]
license = "cc-by-4.0"
url = "https://example.org/bench"
repository = "https://example.org/lab/harness.git"
ai_disclosure = "A model wrote the problems."

[[publication.author]]
name = "Family, Given"
orcid = "https://orcid.org/0000-0000-0000-0001"
affiliation = "Example Lab"

[[publication.author]]
name = "Example Consortium"

[publish]
dataset = "lab/bench"

[publish.problems.tiny]
credit = "The Makers"
license = "mit"
url = "https://example.org/tiny"
notice = "Copyright The Makers. Keep this notice."

[publish.model.m-good]
id = "lab/good"
relationship = "first-party"
weights = "open"

[publish.model.m-bad]
id = "others/bad"
relationship = "Third party"
"""


def marker(problem_id):
    """It is in the problem's prompt, tests and reference, and in every answer to it."""
    return f"MARKER-{problem_id}-END"


def registered_project(folder):
    sandbox = need_sandbox("local")
    tasks = [task(name) for name in IDS]
    for each in tasks:
        for part in ("prompt", "test", "canonical_solution"):
            each[part] += f"    # {marker(each['task_id'])}\n"
    write_jsonl(folder / "tasks.jsonl", tasks)
    entries = [
        recorded(folder, entry, [(n, f"{code}# {marker(n)}\n") for n in IDS for code in codes])
        for entry, codes in {"good": [GOOD, GOOD, BAD], "bad": [BAD]}.items()
    ]
    header = HEADER.replace('"Test"', json.dumps(HOSTILE)) + "held_out = 0.4\n"
    (folder / "bench.toml").write_text("\n".join([header, *entries, SETTINGS]))
    register(Project.load(folder))
    run_stages(folder, sandbox=sandbox)
    return Project.load(folder)


def revised(release, disclosure="Revised."):
    """Another version of the same night."""
    return replace(
        release, publication=release.publication.model_copy(update={"ai_disclosure": disclosure})
    )


_STAGED = {}


def staged_for(name, release):
    key = name, release.version, release.settings.model_dump_json()
    if key not in _STAGED:
        _STAGED[key] = Target(name).stage(release)
    return _STAGED[key]


def send(name, release, warehouse, **options):
    return send_release(
        Target(name, **options), release, staged_for(name, release), warehouse, quietly
    )


def in_process(*arguments):
    return CliRunner().invoke(app, [*map(str, arguments)], catch_exceptions=False)


def states(warehouse):
    return [row.state for row in sorted(warehouse.rows(RECEIPTS), key=lambda r: r.recorded_at)]
