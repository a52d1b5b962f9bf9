"""The native format: a folder a problem, the same for every language but for its references."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from bench_pipeline.config.values import Day, Name, Table
from bench_pipeline.corpus.problems import Case, CaseTests, Problem
from bench_pipeline.corpus.signatures import Signature, parse_signature
from bench_pipeline.errors import InputError, counted
from bench_pipeline.files import read_jsonl, read_text, read_toml, validated

SETTINGS_FILE = "problem.toml"


def _checked_signature(text: str) -> str:
    parse_signature(text)
    return text.strip()


class _Settings(Table):
    signature: Annotated[str, AfterValidator(_checked_signature)]
    added_at: Day
    provenance: str = Field(min_length=1)
    title: str | None = None
    difficulty: Name | None = None
    tags: tuple[str, ...] = ()
    tolerance: float = Field(0.0, ge=0, lt=1)


class _CaseLine(Table):
    args: list[Any]
    expected: Any


def read(path: Path, language: str, extension: str) -> Iterator[Problem]:
    if not path.is_dir():
        fix = 'For a JSON lines file, set its format, such as format = "humaneval".'
        fault = (
            f"a native suite is a folder. {fix}" if path.exists() else "there is no such folder."
        )
        raise InputError.at(path, None, fault)
    for folder in sorted(path.iterdir()):
        if folder.is_dir() and not folder.name.startswith((".", "_")):
            yield _problem(folder, language, extension)


def _problem(folder: Path, language: str, extension: str) -> Problem:
    settings = read_toml(_Settings, folder / SETTINGS_FILE)
    signature = parse_signature(settings.signature)
    statement = read_text(folder / "statement.md").strip()
    if not statement:
        raise InputError.at(folder / "statement.md", None, "it is empty. Write the statement.")
    cases = _cases(folder / "cases.jsonl", signature)
    if not cases:
        raise InputError.at(folder / "cases.jsonl", None, "it has no cases. Add at least one.")
    examples, reference = folder / "examples.jsonl", folder / f"reference.{extension}"
    starter = folder / f"starter.{extension}"
    return Problem(
        id=folder.name,
        language=language,
        entry_point=signature.name,
        statement=statement,
        examples=_cases(examples, signature) if examples.exists() else [],
        starter_code=read_text(starter) if starter.exists() else None,
        tests=CaseTests(cases=cases, tolerance=settings.tolerance),
        reference=read_text(reference) if reference.exists() else None,
        **settings.model_dump(exclude={"tolerance"}),
    )


def _cases(path: Path, signature: Signature) -> list[Case]:
    cases = []
    kinds = [kind for _, kind in signature.parameters]
    for line, record in read_jsonl(path):
        given = validated(_CaseLine, record, path, line)
        try:
            if len(given.args) != len(kinds):
                raise ValueError(
                    f"'args' has {counted(len(given.args), 'value')}, not {len(kinds)}"
                )
            args = [kind.coerce(value) for kind, value in zip(kinds, given.args, strict=True)]
            cases.append(Case(args=args, expected=signature.returns.coerce(given.expected)))
        except ValueError as error:
            fix = f"Make the case agree with the signature in {SETTINGS_FILE}."
            raise InputError.at(path, line, f"{error}. {fix}") from None
    return cases
