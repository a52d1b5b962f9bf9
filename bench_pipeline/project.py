"""A project: a folder with bench.toml, and the warehouse beside it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import cached_property
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import CONFIG_FILE, Config, entry_ids
from bench_pipeline.config.submissions import submission_files, submitted_entries
from bench_pipeline.config.suites import Suite
from bench_pipeline.config.sweeps import not_one_entry
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.formats.loading import FORMATS
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.rolling import Corpus, with_corpus_settings
from bench_pipeline.environments.locks import locked_pins
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.files import read_text, read_toml, toml_line
from bench_pipeline.files.atomic import locked
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.registry import Languages

WAREHOUSE_FOLDER = "warehouse"


def project_root(folder: Path) -> Path:
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder that holds {CONFIG_FILE}.")
    if not (folder / CONFIG_FILE).is_file():
        fix = "Give --project DIR, or start a project with `bench-pipeline init DIR`."
        if above := [e for e in folder.resolve().parents if (e / CONFIG_FILE).is_file()]:
            fix = f"The project is in {above[0]}. Go there, or give it as --project."
        raise InputError(f"there is no {CONFIG_FILE} in {folder.resolve()}. {fix}")
    return folder.resolve()


def project_at(folder: Path) -> "Project | None":
    """For commands that work with or without a project."""
    is_project = (folder / CONFIG_FILE).exists() or folder != Path()
    return Project.load(folder) if is_project else None


def languages_at(folder: Path) -> Languages:
    project = project_at(folder)
    return project.languages if project else Languages.without_project()


def parse_date(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise InputError(f"{text!r} is not a date. Write it like 2026-03-01.") from None


@dataclass(frozen=True)
class Project:
    root: Path
    config: Config
    # The ids of the entries that came from submissions/, and why any other file there is not one.
    submitted: frozenset[str] = frozenset()
    refusals: tuple[str, ...] = ()

    @classmethod
    def load(cls, folder: Path, sandbox: str | None = None) -> "Project":
        root = project_root(folder)
        config = read_toml(Config, root / CONFIG_FILE)
        if sandbox:
            chosen = config.sandbox.model_copy(update={"backend": str(sandbox)})
            config = config.model_copy(update={"sandbox": chosen})
        project = cls(root, config)
        if policy := config.submissions:
            suites = [suite.id for suite in config.suites]
            found = submitted_entries(submission_files(root), policy, suites, config.entries)
            project = project.with_submitted(*found)
        project._check_names()
        return project

    @property
    def own_entries(self) -> list[Entry]:
        """Those of bench.toml."""
        return [entry for entry in self.config.entries if entry.id not in self.submitted]

    def with_submitted(self, entries: Sequence[Entry], refusals: Sequence[str]) -> "Project":
        return replace(
            self,
            config=self.config.model_copy(update={"entries": (*self.own_entries, *entries)}),
            submitted=frozenset(entry.id for entry in entries),
            refusals=(*self.refusals, *refusals),
        )

    def without_draft_suites(self, warn: Callable[[str], None] = lambda _: None) -> "Project":
        """A suite of only drafts has nothing to score. If every suite is one, reading it fails."""
        suites = self.config.suites
        ready = [e for e in suites if e.format != "native" or not native.has_only_drafts(e.path)]
        if not ready:
            return self
        for suite in (each for each in suites if each not in ready):
            fix = (
                f"Remove the `draft` line from the {native.SETTINGS_FILE} of one that is finished."
            )
            warn(f"the suite {suite.id} is left out, because it holds only drafts. {fix}")
        return replace(self, config=self.config.model_copy(update={"suites": tuple(ready)}))

    @property
    def warehouse_folder(self) -> Path:
        """For logs, caches and other files that are not tables."""
        return self.root / WAREHOUSE_FOLDER

    def lock(self, name: str) -> AbstractContextManager[None]:
        return locked(self.warehouse_folder / ".locks" / name)

    @cached_property
    def languages(self) -> Languages:
        return Languages(self.config.languages, self.root / "languages")

    def language_of(self, suite: str | None, language: str) -> Language:
        """With the suite's packages, which are locked if they are new."""
        named = next((each.packages for each in self.config.suites if each.id == suite), None)
        found = self.languages[language]
        return found if named is None else found.having(locked_pins(named, self.root))

    @property
    def site(self) -> Path:
        return self.root / "site"

    def entry(self, name: str) -> Entry:
        entries = {entry.id: entry for entry in self.config.entries}
        if (checkpoints := entry_ids([name], entries.values())) != [name]:
            raise not_one_entry(name, checkpoints)
        if name not in entries:
            fault = f"{CONFIG_FILE} has no entry {name!r}. {suggestion(name, entries)}"
            raise InputError("\n".join([fault, *self.refusals]))
        return entries[name]

    def problems(self, suite: Suite) -> list[Problem]:
        """The suite as its files are now. A night's stages read its snapshot instead."""
        return self.corpus(suite).chosen()

    def corpus(self, suite: Suite, drafts: Collection[str] = ()) -> Corpus:
        settled = with_corpus_settings(suite, self.config.suites, self.root)
        return Corpus.read(settled, self.languages, drafts)

    def run_date(self, text: str | None) -> date:
        today = datetime.now(UTC).date()
        day = parse_date(text) if text else today
        if day > today:
            raise InputError(f"{day} has not come yet. Today is {today} in UTC.")
        if day < (start := self.config.benchmark.start_date):
            fault = f"start_date is {start}, so {day} cannot be run. Set an earlier start_date."
            raise self.setting_error(fault, "benchmark", "start_date")
        return day

    def setting_error(self, message: str, *keys: str | int) -> InputError:
        path = self.root / CONFIG_FILE
        return InputError.at(path, toml_line(read_text(path), keys), message)

    def _check_names(self) -> None:
        """Names that cannot be checked from bench.toml alone."""
        languages = self.languages.ids
        named: list[tuple[str, str | None, list[str], tuple[str | int, ...]]] = [
            ("language", name, languages, ("language", name)) for name in self.config.languages
        ]
        for index, suite in enumerate(self.config.suites):
            named.append(("format", suite.format, [*FORMATS], ("suite", index, "format")))
            named.append(("language", suite.language, languages, ("suite", index, "language")))
        entries = [entry.id for entry in self.config.entries]
        if not self.refusals:  # or the name may be that of a submission that cannot be read
            named += [("entry", name, entries, keys) for name, keys in self.config.named_entries()]
        for kind, name, known, keys in named:
            if name is not None and name not in known:
                message = f"there is no {kind} {name!r}. {suggestion(name, known)}"
                raise self.setting_error(message, *keys)
