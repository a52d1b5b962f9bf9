"""A model's reply as the files of a native problem, which are read back as any problem's are."""

import json
import re
import tempfile
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import AfterValidator, BaseModel, ValidationError

from bench_pipeline.authoring.drafting.commissions import CASES_ASKED, Commission
from bench_pipeline.config.values import id_like
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import CaseTests, Problem
from bench_pipeline.corpus.provenance import Authors
from bench_pipeline.corpus.signatures import parse_signature
from bench_pipeline.errors import InputError
from bench_pipeline.files.loose_json import parsed
from bench_pipeline.files.validation import explained, most_telling
from bench_pipeline.languages.language import NoCode
from bench_pipeline.languages.replies import fenced_blocks, without_reasoning
from bench_pipeline.tasks.kind import Kind

FEWEST_CASES = CASES_ASKED // 2
_FLOAT_TOLERANCE = 1e-6
# A person will read these files in a terminal, and must see what a model will be given.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class Unusable(Exception):
    """The reply is not a problem in the form that was asked for."""


class _Case(BaseModel):
    args: list[Any]
    expected: Any


class _Written(BaseModel):
    title: str
    signature: Annotated[str, AfterValidator(native.checked_signature)]
    statement: str
    examples: list[_Case]
    cases: list[_Case]


class Origin(NamedTuple):
    commission: Commission
    # The digest of the request that the reply answers.
    key: str
    authors: Authors
    day: date


@dataclass(frozen=True)
class Proposal:
    origin: Origin
    problem: Problem
    # By name.
    files: dict[str, str]


def proposal_in(reply: str, origin: Origin, kind: Kind) -> Proposal:
    """Raises Unusable."""
    written, language = _written_in(reply), kind.language
    function = parse_signature(written.signature).name
    name = f"{id_like(function.replace('_', '-'))[:60] or 'problem'}-{origin.key[:6]}"
    bare = Problem(
        id=name,
        language=language.id,
        entry_point=function,
        signature=written.signature,
        tests=CaseTests(cases=[]),
    )
    if reason := kind.unsupported(bare):
        raise Unusable(f"it cannot be run in {language.title}: {reason}")
    if isinstance(reference := kind.code(bare, "response", reply, ()), NoCode):
        raise Unusable(f"it has no reference: {reference.reason}")
    examples = _lines(written.examples)
    cases = [line for line in _lines(written.cases) if line not in examples]
    if len(cases) < FEWEST_CASES:
        raise Unusable(f"it needs {FEWEST_CASES} different hidden cases, and has {len(cases)}")
    files = {
        native.SETTINGS_FILE: _settings(written, origin),
        native.STATEMENT_FILE: written.statement.strip() + "\n",
        native.EXAMPLES_FILE: "".join(examples),
        native.CASES_FILE: "".join(cases),
        f"reference.{language.extension}": reference.strip() + "\n",
    }
    if not examples:
        del files[native.EXAMPLES_FILE]
    for file, text in files.items():
        if found := _UNPRINTABLE.search(text):
            raise Unusable(f"its {file} has the unprintable character {found[0]!a}")
    return Proposal(origin, _read_back(name, files, kind), files)


def _written_in(reply: str) -> _Written:
    blocks = fenced_blocks(without_reasoning(reply.replace("\r\n", "\n")) or "")
    objects = [found for each in blocks if isinstance(found := parsed(each.code), dict)]
    if not objects:
        raise Unusable("it has no block with a valid JSON object")
    try:
        return _Written.model_validate(max(objects, key=len))
    except ValidationError as error:
        raise Unusable(f"in its JSON, {explained(_Written, most_telling(error))}") from None


def _lines(cases: Iterable[_Case]) -> list[str]:
    return [*dict.fromkeys(json.dumps(vars(each)) + "\n" for each in cases)]


def _settings(written: _Written, origin: Origin) -> str:
    given: dict[str, object] = {
        "title": " ".join(written.title.split()),
        "signature": written.signature,
        "difficulty": origin.commission.difficulty,
        "tags": [origin.commission.topic],
        "provenance": str(origin.authors),
    }
    if "float" in str(parse_signature(written.signature).returns):
        given["tolerance"] = _FLOAT_TOLERANCE
    lines = [
        native.DRAFT_LINE,
        *native.settings_lines(given),
        f"added_at = {origin.day}\n",
    ]
    return "\n".join(lines)


def _read_back(name: str, files: Mapping[str, str], kind: Kind) -> Problem:
    with tempfile.TemporaryDirectory() as suite:
        folder = native.write_problem(Path(suite, name), files)
        try:
            (problem,) = native.read(Path(suite), kind.language.id, kind.language.extension, [name])
        except InputError as error:
            raise Unusable(str(error).replace(f"{folder}/", "")) from None
    return problem
