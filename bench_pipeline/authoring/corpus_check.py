"""`corpus check`: everything that can be wrong with a corpus, short of what only a reader sees."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.authoring import leaks, overlap
from bench_pipeline.authoring.leaks import Listed
from bench_pipeline.authoring.similarity import described
from bench_pipeline.authoring.strength import Strength, strengths
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import CaseTests, Problem, StdioTests
from bench_pipeline.corpus.splits.rolling import Corpus
from bench_pipeline.corpus.splits.rotation import upkeep_warnings
from bench_pipeline.errors import InputError, abbreviated, counted, suggestion
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader, project_grader


class Request(NamedTuple):
    suites: Sequence[Suite]
    problem_ids: Sequence[str]
    against: Sequence[Path]
    most_mutants: int
    min_killed: float


@dataclass(frozen=True)
class Flaw:
    check: str
    is_fault: bool
    suite: str
    problem_id: str
    message: str


@dataclass(frozen=True)
class Kills:
    n_mutants: int
    n_killed: int


@dataclass(frozen=True)
class CheckedSuite:
    suite: str
    language: str
    n_problems: int
    # How many problems have each status, the commonest first.
    controls: dict[str, int]
    n_mutants: int
    n_killed: int | None
    # By problem.
    strength: dict[str, Kills]


@dataclass
class CheckedCorpus:
    """What `corpus check --json` prints, field for field."""

    suites: list[CheckedSuite] = field(default_factory=list)
    findings: list[Flaw] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    n_files_searched: int | None = None

    @property
    def n_faults(self) -> int:
        return sum(each.is_fault for each in self.findings)

    def add(self, check: str, is_fault: bool, about: Listed, message: str) -> None:
        suite = about.corpus.suite.id
        self.findings.append(Flaw(check, is_fault, suite, about.problem.id, message))


def check_corpus(
    project: Project, request: Request, day: date, listener: Listener
) -> CheckedCorpus:
    checked = CheckedCorpus()
    files = overlap.files_under(request.against)
    corpora = [*_with_drafts(project, request, checked)]
    asked = [corpus for corpus in corpora if corpus.suite.id in {s.id for s in request.suites}]
    chosen = _chosen(asked, request.problem_ids)
    listed = [Listed(corpus, problem) for corpus, problems in chosen for problem in problems]
    _find_leaks(checked, leaks.every_problem(corpora), {each.key for each in listed})
    if files:
        _find_overlap(checked, listed, files, listener)
    for corpus, problems in chosen:
        with project_grader(project, problems[0].language, corpus.suite.id) as grader:
            _run_references(checked, grader, corpus, problems, request, listener)
    checked.warnings = [*dict.fromkeys(checked.warnings), *upkeep_warnings(asked, day)]
    return checked


def _with_drafts(project: Project, request: Request, checked: CheckedCorpus) -> Iterator[Corpus]:
    ready = project.without_draft_suites().config.suites
    for suite in project.config.suites:
        drafts = native.drafts(suite.path) if suite.format == "native" else []
        if drafts and not request.problem_ids and suite in request.suites:
            fix = "Check one with --problem ID, then remove its `draft` line."
            checked.warnings.append(f"drafts are left out: {abbreviated(drafts)}. {fix}")
        named = [name for name in drafts if name in request.problem_ids]
        if named or suite in ready or [*request.suites] == [suite]:
            yield project.corpus(suite, named)


def _chosen(corpora: Sequence[Corpus], ids: Sequence[str]) -> list[tuple[Corpus, list[Problem]]]:
    if not ids:
        return [(corpus, corpus.chosen()) for corpus in corpora]
    known = {name for corpus in corpora for name in corpus.problems}
    for name in ids:
        if name not in known:
            raise InputError(f"there is no problem {name!r}. {suggestion(name, known)}")
    named = ((each, each.named(filter(each.problems.__contains__, ids))) for each in corpora)
    return [(corpus, problems) for corpus, problems in named if problems]


def _find_leaks(
    checked: CheckedCorpus, listed: Sequence[Listed], keys: set[tuple[object, str]]
) -> None:
    """Every problem of the project is compared, and pairs that have one of `keys` are reported."""
    pairs = leaks.twins(listed)
    for one, other, similarity in (each for each in pairs if not each.is_leak):
        is_family = one.problem.family == other.problem.family and one.corpus is other.corpus
        if keys & {one.key, other.key} and not is_family:
            note = f"it is like {other}: {described(similarity)}. Consider one group for both."
            checked.add("duplicate", False, one, note)
    for leak in leaks.leaks(listed, pairs):
        if keys & {leak.hidden.key, leak.known.key}:
            checked.add(leak.check, True, leak.hidden, leak.message)


def _find_overlap(
    checked: CheckedCorpus, listed: Sequence[Listed], files: Sequence[Path], listener: Listener
) -> None:
    scan = overlap.scan([each.problem for each in listed], files, listener.progress("files"))
    unread = abbreviated([str(path) for path in scan.unread], 4)
    readable = "UTF-8 text, gzipped text or Parquet"
    if not scan.n_read:
        raise InputError(f"nothing could be searched: {unread}. Give {readable}.")
    checked.n_files_searched = scan.n_read
    if unread:
        checked.warnings.append(f"not searched, because they do not read as {readable}: {unread}.")
    if short := [listed[position].problem.id for position in scan.too_short]:
        checked.warnings.append(
            f"statements of under {overlap.RUN_WORDS} words are not searched for: "
            f"{abbreviated(short)}."
        )
    for found in scan.overlaps:
        about = listed[found.position]
        message = f"{found.path} has {found.share:.0%} of its {found.part}; see line {found.line}."
        checked.add("overlap", about.problem.split != "train", about, message)


def _run_references(
    checked: CheckedCorpus,
    grader: Grader,
    corpus: Corpus,
    problems: Sequence[Problem],
    request: Request,
    listener: Listener,
) -> None:
    suite = corpus.suite.id
    task = listener.progress(f"controls: {suite}")
    controls = run_controls(grader, problems, task)
    for problem in problems:
        if (control := controls[problem.id]).status == "withheld":
            checked.add("controls", True, Listed(corpus, problem), str(control.reason))
    for problem, detail in _wrong_examples(grader, problems, controls):
        message = f"its reference fails an example: {detail}"
        checked.add("examples", True, Listed(corpus, problem), message)
    found: dict[str, Strength] = {}
    if request.most_mutants and any(each.status == "ok" for each in controls.values()):
        task = listener.progress(f"mutants: {suite}")
        found = strengths(grader, problems, controls, request.most_mutants, task)
    for name, strength in found.items():
        _add_survivors(checked, Listed(corpus, corpus.problems[name]), strength, request.min_killed)
    n_mutants = sum(each.n_mutants for each in found.values())
    if request.min_killed and not n_mutants:
        raise InputError(
            f"--min-killed needs mutants, and {suite} has no reference to make any of."
        )
    checked.suites.append(
        CheckedSuite(
            suite=suite,
            language=grader.language.id,
            n_problems=len(problems),
            controls=dict(Counter(each.status for each in controls.values()).most_common()),
            n_mutants=n_mutants,
            n_killed=sum(each.n_killed for each in found.values()) if n_mutants else None,
            strength={name: Kills(each.n_mutants, each.n_killed) for name, each in found.items()},
        )
    )


def _wrong_examples(
    grader: Grader, problems: Sequence[Problem], controls: dict[str, Control]
) -> list[tuple[Problem, str]]:
    """Examples are shown to models but are not tests, so nothing else would find a wrong one."""
    jobs = [
        controls[each.id].job(each.with_cases(each.examples), each.reference or "")
        for each in problems
        if each.examples and controls[each.id].status == "ok"
        if isinstance(each.tests, CaseTests | StdioTests)
    ]
    verdicts = zip(jobs, grader.grade(jobs), strict=True)
    return [(job.problem, verdict.detail) for job, verdict in verdicts if not verdict.passed]


def _add_survivors(
    checked: CheckedCorpus, about: Listed, strength: Strength, min_killed: float
) -> None:
    for mutant in strength.survivors:
        checked.add("mutant", False, about, f"the tests miss this change on {mutant.change}.")
    if strength.n_mutants and strength.n_killed / strength.n_mutants < min_killed:
        killed = f"{strength.n_killed} of {counted(strength.n_mutants, 'mutant')}"
        checked.add("strength", True, about, f"its tests kill {killed}. Add cases.")
