"""[submissions]: entries that outside parties send as files, and the policy that they must meet.

A submission has the keys of `Submission`. Its model is pinned by a date or a commit, and its
training cutoff is declared. It cannot name a command, a variable, an address or a template, and its
answers are plain files that are named after it. `registry.submissions` has the rest of the policy.
"""

import re
from collections.abc import Collection, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field, StringConstraints, ValidationInfo, model_validator

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.providers import SERVICES, ProviderName
from bench_pipeline.config.values import Day, FilePath, Id, Table
from bench_pipeline.errors import InputError, abbreviated, suggestion
from bench_pipeline.files import KeyFault, read_text, read_toml, toml_line, validated

SUBMISSIONS_FOLDER = "submissions"

_DAY = r"(?:0[1-9]|1[0-2])-?(?:0[1-9]|[12]\d|3[01])"
_PIN = re.compile(rf"(?i)@(?:sha256:)?[0-9a-f]{{7,64}}$|[-_@]20\d\d-?{_DAY}(?![0-9a-z])")
# Providers date some models with no year. Elsewhere, 1024 is more likely a size.
_YEARLESS_PIN = re.compile(rf"(?i)-{_DAY}(?![0-9a-z])")
# These would let a file choose what runs here, what is read, or where a key and prompts are sent.
_OPERATORS_ONLY = (
    *("agent", "harness", "api_key_env", "base_url", "extra_body", "prompt_template", "context"),
    *("prices", "budget_usd", "refresh", "concurrency", "headers_env", "batch"),
)

_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class SubmissionPolicy(Table):
    """With this table, each file in submissions/ is an [entry](audits.md#outside-submissions)."""

    max_variants: int = Field(3, ge=1)
    """The most variants of one model, or from one submitter, on a suite. Withdrawn ones count."""
    max_samples: int = Field(10, ge=1, le=1000)
    """The most samples for each problem."""
    providers: tuple[ProviderName, ...] = ()
    """The providers that you will call for a submitter, at your own cost."""
    budget_usd: float | None = Field(None, ge=0)
    """The most that each submitted entry may spend on a night."""


class Submission(Table):
    id: Id
    model: str = Field(max_length=200)
    submitted_by: _Line
    training_cutoff: Day
    note: _Line | None = None
    conflict_of_interest: _Line | None = None
    base: Id | None = None
    stop: tuple[str, ...] = ()

    answers: dict[str, FilePath] | None = None

    provider: ProviderName | None = None
    samples: int = 1
    temperature: float | None = None
    top_p: float | None = None
    max_tokens: int | None = None
    reasoning_effort: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _asks_nothing_of_the_host(cls, given: dict[str, Any]) -> dict[str, Any]:
        if "entry" in given:
            raise KeyFault("a submission is one entry's keys. Remove the [[entry]] line.", "entry")
        for name in filter(given.__contains__, _OPERATORS_ONLY):
            raise KeyFault(f"a submission cannot set `{name}`; only the operator can.", name)
        return given

    @model_validator(mode="after")
    def _is_pinned(self) -> Self:
        if not re.fullmatch(r"\w[\w.:/@+-]*", self.model, re.ASCII) or ".." in self.model:
            raise KeyFault("write the model's id in letters, digits and . : / @ + - _", "model")
        is_pinned = _PIN.search(self.model) or (self.provider and _YEARLESS_PIN.search(self.model))
        if "latest" in self.model.lower() or not is_pinned:
            fix = "Use a dated id such as NAME-2026-03-01, or NAME@COMMIT."
            raise KeyFault(f"{self.model!r} does not pin a version. {fix}", "model")
        return self

    @model_validator(mode="after")
    def _reads_its_own_files(self, info: ValidationInfo) -> Self:
        folder = Path((info.context or {})["folder"]).resolve()
        for path in (self.answers or {}).values():
            if path.is_symlink() or not path.is_file() or folder not in path.resolve().parents:
                fault = f"{path.name!r} is not a plain file in the submission's own folder."
                raise KeyFault(f"{fault} Put the answers beside it.", "answers")
        return self


def model_family(model: str) -> str:
    """Revisions of one model are its variants."""
    return _YEARLESS_PIN.sub("", _PIN.sub("", model)).partition("@")[0].casefold()


def submitted_entry(
    path: Path,
    policy: SubmissionPolicy,
    suites: Collection[str],
    others: Sequence[Entry],
    are_others_whole: bool = True,
) -> Entry:
    if path.is_symlink():
        raise InputError.at(path, None, "it is a link, and a submission is a plain file.")
    given = read_toml(Submission, path)

    def refuse(key: str, message: str) -> InputError:
        return InputError.at(path, toml_line(read_text(path), [key]), message)

    if given.id in (ids := {other.id for other in others}):
        raise refuse("id", f"the id {given.id!r} is taken. Choose another.")
    for name in (given.answers or {}).keys() - suites:
        raise refuse("answers", f"there is no suite {name!r}. {suggestion(name, suites)}")
    for file in (given.answers or {}).values():
        name = file.resolve().relative_to(path.parent.resolve()).as_posix()
        if not name.startswith((f"{path.stem}.", f"{path.stem}/")):
            fix = f"Name it {path.stem}.jsonl, or put it in the folder {path.stem}."
            raise refuse("answers", f"{name} could be another submission's. {fix}")
    if given.training_cutoff > datetime.now(UTC).date():
        raise refuse("training_cutoff", f"the cutoff, {given.training_cutoff}, has not come yet.")
    if given.base and given.base not in ids and are_others_whole:
        raise refuse("base", f"there is no entry {given.base!r}. {suggestion(given.base, ids)}")
    allowed = [name for name in policy.providers if name in SERVICES]
    if given.provider and given.provider not in allowed:
        fix = f"Use {abbreviated(allowed)}." if allowed else "Send recorded `answers`."
        raise refuse("provider", f"this benchmark does not call {given.provider} for others. {fix}")
    if (given.answers is None) == (given.provider is None):
        raise refuse("answers", "give either `answers` or `provider`, and only one.")
    if given.samples > policy.max_samples:
        raise refuse("samples", f"the policy allows {policy.max_samples} samples a problem.")
    settings = given.model_dump(exclude_unset=True)
    if given.answers:
        settings["answers"] = {name: file.resolve() for name, file in given.answers.items()}
    elif policy.budget_usd is not None:
        settings["budget_usd"] = policy.budget_usd
    return validated(Entry, settings, path, None)


class Submitted(NamedTuple):
    entries: list[Entry]
    # Why each other file is not an entry.
    refusals: list[str]


def submitted_entries(
    files: Sequence[Path], policy: SubmissionPolicy, suites: Collection[str], own: Sequence[Entry]
) -> Submitted:
    """A stranger's mistake refuses that file alone. Of two with one id, the one that is named
    after it keeps it."""
    ids = {path: _id_in(path) for path in files}
    owned = {name for path, name in ids.items() if name == path.stem}
    found = Submitted([], [])
    for path in sorted(files, key=lambda path: ids[path] in owned - {path.stem}):
        others = [*own, *found.entries]
        try:
            found.entries.append(submitted_entry(path, policy, suites, others, not found.refusals))
        except (InputError, OSError) as error:
            found.refusals.append(refusal(error))
    return found


def refusal(error: Exception) -> str:
    return f"a submission is refused, and left out: {error}"


def _id_in(path: Path) -> str | None:
    try:
        return None if path.is_symlink() else read_toml(Submission, path).id
    except (InputError, OSError):
        return None


def submission_files(root: Path) -> list[Path]:
    return sorted((root / SUBMISSIONS_FOLDER).glob("[!.]*.[tT][oO][mM][lL]"))
