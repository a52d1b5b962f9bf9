"""SWE-bench's instances, and the tasks that `corpus mine` writes in the same form."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

from pydantic import AliasChoices, BeforeValidator, ConfigDict, Field

from bench_pipeline.config.replay import PROFILES_FILE, Profiles, ReplayProfile, Repository
from bench_pipeline.config.values import Day, TaskId
from bench_pipeline.corpus.problems import Problem, ProjectTests, Record
from bench_pipeline.files import read_records, read_toml, validated

# The published files hold a list as JSON text.
_Names = Annotated[
    list[str], BeforeValidator(lambda each: json.loads(each) if isinstance(each, str) else each)
]


class _Instance(Record):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    instance_id: TaskId
    repo: Repository
    base_commit: str = Field(pattern="^[0-9a-f]{7,64}$")
    problem_statement: str
    patch: str
    test_patch: str
    version: str | None = None
    created_at: Day | None = None
    must_turn: _Names = Field([], validation_alias=AliasChoices("FAIL_TO_PASS", "fail_to_pass"))
    must_stay: _Names = Field([], validation_alias=AliasChoices("PASS_TO_PASS", "pass_to_pass"))
    difficulty: str | None = None
    provenance: str | None = None
    tags: _Names = Field([])


def read(path: Path) -> Iterator[tuple[int, Problem]]:
    own = profiles_in(path.parent)
    for line, record in read_records(path):
        yield line, problem_of(validated(_Instance, record, path, line), own)


def problem_from(record: dict[str, object], own: Profiles) -> Problem:
    return problem_of(_Instance.model_validate(record), own)


def problem_of(task: _Instance, own: Profiles) -> Problem:
    return Problem(
        id=task.instance_id,
        language="python",
        entry_point="",
        statement=task.problem_statement,
        tests=ProjectTests(
            commit=task.base_commit,
            version=task.version,
            hidden=task.test_patch,
            must_turn=task.must_turn,
            must_stay=task.must_stay,
            profile=_profile(task, own),
        ),
        reference=task.patch,
        repository=task.repo,
        added_at=task.created_at,
        difficulty=task.difficulty,
        provenance=task.provenance,
        tags=[task.repo, *task.tags],
    )


def profiles_in(folder: Path) -> Profiles:
    path = folder / PROFILES_FILE
    return read_toml(Profiles, path) if path.exists() else Profiles()


@cache
def _shipped() -> Profiles:
    return read_toml(Profiles, Path(__file__).with_name("swe_bench.toml"))


def _profile(task: _Instance, own: Profiles) -> ReplayProfile | None:
    for each in (*own.profiles, *_shipped().profiles):
        is_of_version = not each.versions or task.version in each.versions
        if is_of_version and each.repo.casefold() == task.repo.casefold():
            return ReplayProfile(**each.model_dump(exclude={"repo", "versions"}))
    return None if own.strict else ReplayProfile()
