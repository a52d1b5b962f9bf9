"""The Vox project's humaneval-vox corpus, read through its manifest."""

import hashlib
import re
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from bench_pipeline import limits
from bench_pipeline.config.values import Day, FilePath
from bench_pipeline.corpus.problems import Problem, Record, SameProgramTests
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text, read_toml, resolved, validated

MANIFEST = "manifest.v1.yaml"


class _Files(Record):
    spec: FilePath
    reference: FilePath
    tests: FilePath


class _Fixture(Record):
    id: str
    training_eligible: bool
    added_at: Day
    files: _Files
    title: str | None = None
    provenance: str | None = None


class _Statement(Record):
    prompt: str
    signature: str = Field(pattern=r"\bfn\s+\w+")
    difficulty: str | None = None
    tags: tuple[str, ...] = ()


class _Spec(Record):
    problem: _Statement


def manifest_of(path: Path) -> Path:
    return path / MANIFEST if path.is_dir() else path


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    for line, fixture in _fixtures(manifest_of(path)):
        spec = read_toml(_Spec, fixture.files.spec).problem
        # tests.vox opens with a copy of the solution, which must go no further than this.
        tests = read_text(fixture.files.tests)
        if not (main := re.search(r"^fn main\(", tests, re.MULTILINE)):
            raise InputError.at(fixture.files.tests, None, "no line starts with `fn main(`.")
        yield (
            line,
            Problem(
                id=fixture.id,
                language="vox",
                entry_point=re.findall(r"\bfn\s+(\w+)", spec.signature)[0],
                statement=spec.prompt.strip(),
                prompt=f"{spec.signature.strip()} {{\n",
                tests=SameProgramTests(source=tests[main.start() :]),
                reference=read_text(fixture.files.reference),
                split="train" if fixture.training_eligible else "held_out",
                **fixture.model_dump(include={"title", "added_at", "provenance"}),
                **spec.model_dump(include={"difficulty", "tags"}),
            ),
        )


def problem_set_hash(path: Path, ids: Collection[str]) -> str:
    """Upstream's hash of the selected fixtures: ids and raw files, each after its length."""
    whole = hashlib.sha256()
    fixtures = [fixture for _, fixture in _fixtures(manifest_of(path)) if fixture.id in ids]
    for fixture in sorted(fixtures, key=lambda each: each.id):
        files = fixture.files.spec, fixture.files.reference, fixture.files.tests
        for item in (fixture.id.encode(), *(file.read_bytes() for file in files)):
            whole.update(len(item).to_bytes(8, "little") + item)
    return whole.hexdigest()


def _fixtures(manifest: Path) -> Iterator[tuple[int, _Fixture]]:
    import yaml

    try:
        # Every scalar stays text, or an unquoted id such as 041 would be an octal number.
        loader = yaml.BaseLoader(read_text(manifest, limits.SETTINGS))
        root = loader.get_single_node()
        document: Any = root and loader.construct_document(root)
    except (yaml.YAMLError, RecursionError) as error:
        line = mark.line + 1 if (mark := getattr(error, "problem_mark", None)) else None
        fault = getattr(error, "problem", None) or "it is too deeply nested, or not text"
        raise InputError.at(manifest, line, f"this is not valid YAML ({fault}).") from None
    tables = (
        {key.value: value for key, value in root.value if isinstance(key.value, str)}
        if isinstance(root, yaml.MappingNode)
        else {}
    )
    if not isinstance(tables.get("fixtures"), yaml.SequenceNode) or not tables["fixtures"].value:
        fix = "It was an empty stub until late May 2026; use a later checkout."
        raise InputError.at(manifest, None, f"it lists no `fixtures`. {fix}")
    for node, record in zip(tables["fixtures"].value, document["fixtures"], strict=True):
        line = node.start_mark.line + 1
        fixture = validated(_Fixture, record, manifest, line)
        files = {name: resolved(manifest.parent / file) for name, file in fixture.files}
        if not all(file.is_relative_to(manifest.parent.resolve()) for file in files.values()):
            raise InputError.at(manifest, line, "a path in `files` leaves the corpus's folder.")
        yield line, fixture.model_copy(update={"files": _Files(**files)})
