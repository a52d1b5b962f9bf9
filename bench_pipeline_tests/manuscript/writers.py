"""What a person does to a project and its report."""

import re

from bench_pipeline.night.commands.reporting import report_night
from bench_pipeline.project import Project


def report(folder, **options):
    return report_night(Project.load(folder), **options)


def configure(folder, text):
    with (folder / "bench.toml").open("a") as file:
        file.write(f"\n{text}\n")


def fill(place, **slots):
    text = (place / "manuscript.md").read_text()
    for name, words in slots.items():
        found = re.search(rf"(?s)<!-- begin {name}.*?-->(.*)<!-- end {name} -->", text)
        text = f"{text[: found.start(1)]}\n{words}\n{text[found.end(1) :]}"
    (place / "manuscript.md").write_text(text)


def contents(place):
    return {path: path.read_bytes() for path in place.rglob("*") if path.is_file()}
