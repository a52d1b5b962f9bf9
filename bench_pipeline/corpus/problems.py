"""A problem as it is posed in one language, whatever format it came from."""

from datetime import date
from functools import cached_property
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from bench_pipeline.config.replay import ReplayProfile, Repository
from bench_pipeline.corpus.signatures import Signature, parse_signature
from bench_pipeline.digests import digest


class Record(BaseModel):
    model_config = ConfigDict(frozen=True, defer_build=True, ser_json_inf_nan="constants")


class Case(Record):
    args: list[Any]
    expected: Any


class CaseTests(Record):
    """Calls and their results, as data. With none, an answer has only to compile."""

    kind: Literal["cases"] = "cases"
    cases: list[Case]
    tolerance: float = 0.0
    # Python source of `check(args, expected, result)`, where several results are right.
    checker: str | None = None
    process_per_case: bool = False


class StdioTests(Record):
    """Each case's one argument is standard input, and its expected value standard output."""

    kind: Literal["stdio"] = "stdio"
    cases: list[Case]
    tolerance: float = 0.0
    checker: str | None = None
    numbers_by_value: bool = False


class OracleTests(Record):
    """Inputs, as JSON text. The reference gives their expected values."""

    kind: Literal["oracle"] = "oracle"
    inputs: str
    shapes: list[str] = []
    tolerance: float = 0.0
    also_accepts: str | None = None


class SameProgramTests(Record):
    """Source in the problem's language, which is compiled together with the answer."""

    kind: Literal["same_program"] = "same_program"
    source: str


class PythonTests(Record):
    """Python source that defines `check(candidate)`, or else `unittest.TestCase` classes.

    It runs as it is, after the prompt, and can call the entry point by its own name.
    """

    kind: Literal["python"] = "python"
    source: str
    # They run in the answer's process. The controls decide that, and no file does.
    is_beside: bool = False


class ProjectTests(Record):
    """A tree of files, and tests that are added to it. Every change is a diff against the tree."""

    # `test` turns it round: the answer is a test, and `hidden` is the fix that it must detect.
    kind: Literal["project", "test"] = "project"
    # The tree is a commit of the problem's repository, or else these files.
    commit: Annotated[str, Field(pattern="^[0-9a-f]{7,64}$")] | None = None
    files: dict[str, str] = {}
    version: str | None = None
    hidden: str
    # Those of the hidden tests, where the diff may not name them all.
    test_files: list[str] = []
    # With none, the controls find them.
    must_turn: list[str] = []
    must_stay: list[str] = []
    # None where matching is strict, and no profile covers it.
    profile: ReplayProfile | None


class ProofTests(Record):
    """The problem's prompt is these two, joined."""

    kind: Literal["proof"] = "proof"
    header: str
    statement: str


Tests = Annotated[
    CaseTests
    | StdioTests
    | OracleTests
    | SameProgramTests
    | PythonTests
    | ProjectTests
    | ProofTests,
    Field(discriminator="kind"),
]


class Erratum(Record):
    kind: Literal["corrected", "disputed"]
    noted_on: date
    reason: str


# Where a problem is placed in its corpus. None of it is content, so changing it redoes no work.
PLACEMENT = {"split", "group", "retired_on", "frozen_splits", "is_regression"}
_POSED = ("entry_point", "prompt", "statement", "signature", "examples", "tests", "time_limit_s")


class Problem(Record):
    id: str
    language: str
    # Empty for a program that reads standard input; `Class.method` for a method.
    entry_point: str

    # What a model may see. A foreign format gives `prompt`, the source that a completion
    # continues; a native problem gives the other three.
    prompt: str = ""
    statement: str = ""
    signature: str | None = None
    examples: list[Case] = []
    # Code to be changed, where the problem does not start from nothing.
    starter_code: str | None = None

    # What it may not.
    tests: Tests
    reference: str | None = None
    # Python that runs before every answer, in place of the prompt.
    prelude: str = ""
    time_limit_s: float | None = None

    repository: Repository | None = None
    title: str | None = None
    added_at: date | None = None
    provenance: str | None = None
    difficulty: str | None = None
    tags: list[str] = []
    errata: list[Erratum] = []

    split: str | None = None
    group: str | None = None
    retired_on: date | None = None
    frozen_splits: list[str] = []
    is_regression: bool = False

    def changed(self, **fields: Any) -> "Problem":
        """Unlike `model_copy`, this does not carry the cached digest over."""
        kept = {name: getattr(self, name) for name in type(self).model_fields}
        return self.model_construct(**kept | fields)

    def with_cases(self, cases: list[Case]) -> "Problem":
        """With these in place of its hidden cases, compared in the same way."""
        assert isinstance(self.tests, CaseTests | StdioTests)
        return self.changed(tests=self.tests.model_copy(update={"cases": cases}))

    def with_examples_tested(self) -> "Problem":
        assert isinstance(self.tests, CaseTests | StdioTests)
        hidden = self.tests.cases
        return self.with_cases([*(each for each in self.examples if each not in hidden), *hidden])

    @property
    def family(self) -> str:
        """What is split as one. A problem with no group is a group that others may join."""
        return (self.group or self.repository or self.id).casefold()

    @property
    def is_held_out(self) -> bool:
        return self.split == "held_out"

    @property
    def is_disputed(self) -> bool:
        return bool(self.errata) and self.errata[-1].kind == "disputed"

    @property
    def is_stdio(self) -> bool:
        return isinstance(self.tests, StdioTests)

    @property
    def assurance(self) -> str:
        tests = self.tests
        is_beside = isinstance(tests, PythonTests) and tests.is_beside
        is_together = is_beside or isinstance(tests, SameProgramTests | ProjectTests)
        return "same_program" if is_together else "separate"

    def with_assurance(self, assurance: str | None) -> "Problem":
        """As its controls have chosen to run it."""
        if assurance != "same_program" or not isinstance(self.tests, PythonTests):
            return self
        return self.changed(tests=PythonTests(source=self.tests.source, is_beside=True))

    @property
    def typed_signature(self) -> Signature:
        assert self.signature
        return parse_signature(self.signature)

    @cached_property
    def content(self) -> dict[str, Any]:
        """Defaults are left out, so that a field added later changes no digest."""
        content = self.model_dump(mode="json", exclude=PLACEMENT, exclude_defaults=True)
        content["tests"]["kind"] = self.tests.kind
        return content

    @cached_property
    def digest(self) -> str:
        return digest(self.content)

    @property
    def fingerprint(self) -> str:
        """A digest of what decides a score. A native problem has the same one in every language."""
        oracle = self.reference if isinstance(self.tests, OracleTests) else None
        return digest([*map(self.content.get, _POSED), oracle])
