"""The files of a new native problem. It is a draft, which nights skip, until its author says so."""

import json
from collections.abc import Mapping
from datetime import date
from pathlib import Path
from typing import Annotated

from pydantic import AfterValidator, Field

from bench_pipeline.config.values import Id, Name, Table
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import CaseTests, Problem, StdioTests
from bench_pipeline.corpus.signatures import Type, parse_signature
from bench_pipeline.errors import InputError

_SAMPLES = {"int": 1, "float": 1.5, "bool": True, "str": "a"}


class Draft(Table):
    id: Id
    signature: Annotated[str, AfterValidator(native.checked_signature)] | None
    provenance: str = Field(min_length=1)
    group: Name | None = Field(min_length=1)
    difficulty: Name | None = Field(min_length=1)

    def problem(self, language: str) -> Problem:
        return Problem(
            id=self.id,
            language=language,
            entry_point=parse_signature(self.signature).name if self.signature else "",
            signature=self.signature,
            tests=CaseTests(cases=[]) if self.signature else StdioTests(cases=[]),
            group=self.group,
        )

    def sample_case(self) -> str:
        """The shape of a line of cases.jsonl."""
        if not self.signature:
            return json.dumps({"stdin": "1 2\n", "stdout": "3\n"})
        signature = parse_signature(self.signature)
        args = [_sample(kind) for _, kind in signature.parameters]
        return json.dumps({"args": args, "expected": _sample(signature.returns)})

    def write(self, suite: Path, day: date, references: Mapping[str, str]) -> Path:
        """`references` is the start of one for each extension."""
        folder = suite / self.id
        if folder.exists():
            raise InputError(f"{folder} is there already. Give another id.")
        given = {"title": self.id.replace("-", " ").replace("_", " ").capitalize()}
        given |= self.model_dump(exclude={"id"}, exclude_none=True)
        settings = [
            native.DRAFT_LINE,
            *native.settings_lines(given),
            *([] if self.signature else ["stdio = true"]),
            "tags = []",
            f"added_at = {day}\n",
        ]
        files = {native.SETTINGS_FILE: "\n".join(settings)}
        files |= dict.fromkeys([native.STATEMENT_FILE, native.EXAMPLES_FILE, native.CASES_FILE], "")
        files |= {f"reference.{extension}": code for extension, code in references.items()}
        return native.write_problem(folder, files)


def _sample(kind: Type) -> object:
    if not kind.item:
        return _SAMPLES[kind.kind]
    item = _sample(kind.item)
    return {"list": [item], "dict": {"a": item}, "optional": item}[kind.kind]
