"""A night checked against the log: who is on its public board, and what departs from the plan.

A night is bound to the log as it was when the night was scored, so later records do not change it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import NamedTuple

from bench_pipeline.config.submissions import model_family
from bench_pipeline.digests import digest
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry import method, secrets
from bench_pipeline.registry.amendments import has_moved
from bench_pipeline.registry.commitments import Commitments
from bench_pipeline.registry.groups import groups_of, regrouped
from bench_pipeline.registry.history import LoggedEntry
from bench_pipeline.registry.log import Log
from bench_pipeline.registry.records import DECLARED, RegisteredProblem, Registration
from bench_pipeline.registry.variants import Graded, Variant
from bench_pipeline.tables.corpus import ProblemRow
from bench_pipeline.tables.generation import NoticeRow
from bench_pipeline.tables.registry import RegistrationRow
from bench_pipeline.tables.scoring import ScoreboardRow, WindowRow
from bench_pipeline.tables.verification import ControlRow
from bench_pipeline.verification.setup import Setup

# A registered entry that was run, with its score.
_Run = tuple[LoggedEntry, ScoreboardRow]


class ScoredNight(NamedTuple):
    day: date
    scoreboard: list[ScoreboardRow]
    problems: list[ProblemRow]
    controls: list[ControlRow]
    notices: list[NoticeRow]
    windows: list[WindowRow]
    ks: set[int]
    # On any night.
    graded: Graded


@dataclass(frozen=True)
class Binding:
    day: date
    # As far as the night is bound to it. If it is empty, the whole night is exploratory.
    log: Log
    commitments: Commitments
    entries: list[RegistrationRow]
    # The logged entries that were not run, by the names that `entries` gives them.
    not_run: list[LoggedEntry]
    departures: list[str]
    # Every entry that is registered and not withdrawn has all its answers graded.
    is_complete: bool
    n_later_records: int = 0

    @property
    def is_registered(self) -> bool:
        return bool(self.log) and not self.departures

    @property
    def is_settled(self) -> bool:
        return self.is_registered and self.is_complete

    @property
    def public_entries(self) -> list[RegistrationRow]:
        return [row for row in self.entries if not self.log or row.status != "exploratory"]


def binding_of(project: Project, night: ScoredNight, log: Log) -> Binding:
    logged = [*log.entries.values()]
    scores = [_score_of(each, logged, night.scoreboard) for each in logged]
    run = [(each, score) for each, score in zip(logged, scores, strict=True) if score]
    taken = {(each.suite, each.entry) for each, _ in run}
    listed = [
        (each, score) if score else (replace(each, entry=_name(each, logged, taken)), None)
        for each, score in zip(logged, scores, strict=True)
    ]
    exploratory = [(row, row) for row in night.scoreboard if (row.suite, row.entry) not in taken]
    commitments = Commitments.in_log(log, secrets.read_salt(project.root))
    departures = [*_departures(project, night, log, commitments, run)] if log else []
    return Binding(
        day=night.day,
        log=log,
        commitments=commitments,
        entries=[*_rows(night, log, [*listed, *exploratory], departures)],
        not_run=[each for each, score in listed if not score],
        departures=departures,
        is_complete=all(
            each.withdrawn_reason or (score and score.status == "complete")
            for each, score in listed
        ),
    )


def binding_as_stored(
    project: Project, night: ScoredNight, log: Log, stored: Sequence[RegistrationRow]
) -> Binding:
    """With the log, and the counts of variants, as they were when the rows were stored."""
    binding = binding_of(project, night, log.up_to(stored[0].log_head if stored else None))
    earlier = {(row.entry, Variant.of(row)): row for row in stored}
    entries = [
        replace(row, n_variants=then.n_variants, n_unregistered=then.n_unregistered)
        for row in binding.entries
        for then in [earlier.get((row.entry, Variant.of(row)), row)]
    ]
    return replace(binding, entries=entries, n_later_records=len(log) - len(binding.log))


def _score_of(
    entry: LoggedEntry, logged: Sequence[LoggedEntry], scoreboard: Sequence[ScoreboardRow]
) -> ScoreboardRow | None:
    for score in scoreboard:
        is_named = (score.suite, score.entry) == (entry.suite, entry.entry)
        if is_named and score.config_digest == entry.config_digest:
            # An entry whose file could not be read has no answers to tell its variants apart.
            is_unread = not score.answers_digest and not score.n_samples
            if score.answers_digest == entry.answers_digest or (
                is_unread and _has_its_id(entry, logged)
            ):
                return score
    return None


def _has_its_id(entry: LoggedEntry, logged: Sequence[LoggedEntry]) -> bool:
    """Whether, of the entries that have had its id, it is the one that has it now."""
    same = [each for each in logged if (each.suite, each.entry) == (entry.suite, entry.entry)]
    return entry is next((each for each in same if not each.withdrawn_reason), same[-1])


def _name(entry: LoggedEntry, logged: Sequence[LoggedEntry], taken: set[tuple[str, str]]) -> str:
    """For an entry that was not run."""
    if (entry.suite, entry.entry) not in taken and _has_its_id(entry, logged):
        return entry.entry
    return f"{entry.entry}@{digest([entry.config_digest, entry.answers_digest])[:8]}"


def _rows(
    night: ScoredNight,
    log: Log,
    entries: Sequence[tuple[LoggedEntry | ScoreboardRow, ScoreboardRow | None]],
    departures: list[str],
) -> Iterator[RegistrationRow]:
    graded = night.graded
    ever = (Variant.of(each) for record in log.registrations for each in record.entries)
    unregistered = graded.distinct(graded.families) - graded.distinct(ever)
    n_unregistered = Counter(each.suite for each in unregistered)
    for entry, score in entries:
        logged = entry if isinstance(entry, LoggedEntry) else None
        reason = logged.withdrawn_reason if logged else None
        # The log's own name for a model may be redacted.
        family = graded.families.get(Variant.of(entry), model_family(entry.model))
        yield RegistrationRow(
            run_date=night.day,
            suite=entry.suite,
            entry=entry.entry,
            model=entry.model,
            config_digest=entry.config_digest,
            answers_digest=entry.answers_digest,
            status="withdrawn" if reason else "registered" if logged else "exploratory",
            is_run=score is not None,
            is_late=logged.is_late if logged else None,
            registered_at=logged.registered_at if logged else None,
            withdrawn_reason=reason,
            conflict_of_interest=entry.conflict_of_interest,
            submitted_by=entry.submitted_by,
            last_run_date=logged.last_run_date if logged else None,
            last_pass_at_1=logged.last_pass_at_1 if logged else None,
            n_variants=len(graded.of_family(entry.suite, family)),
            n_unregistered=n_unregistered[entry.suite],
            log_head=log.head,
            departures=departures,
        )


def _departures(
    project: Project, night: ScoredNight, log: Log, commitments: Commitments, run: Sequence[_Run]
) -> Iterator[str]:
    latest, redactor = log.registrations[-1], Redactor(project)
    if latest.nights and night.day not in latest.nights:
        yield f"{night.day} is not a named night ({method.nights_in_words(latest.nights)})"
    yield from method.departures(latest.plan, night.day, night.windows, night.ks)
    yield from dict.fromkeys(_grading_departures(latest, night))
    for name in dict.fromkeys(
        entry.entry
        for entry, _ in run
        if not entry.withdrawn_reason
        and any(method.is_cut_short(latest.plan, entry, row) for row in night.notices)
    ):
        yield f"{name} was stopped by a smaller budget than is registered"
    scored = {row.suite for row in night.scoreboard}
    suites = [*(each.suite for each in latest.suites), *(each.suite for each, _ in run)]
    for name in dict.fromkeys(suites):
        own = [row for row in night.problems if row.suite == name and name in scored]
        if changes := [*_problem_changes(latest.problems(name), own, commitments)]:
            yield f"{name} has {' and '.join(changes)}"
    for entry, score in run:
        for name in DECLARED:
            value = getattr(score, name)
            if (redactor.text(value) if isinstance(value, str) else value) != getattr(entry, name):
                yield f"`{name}` of {entry.entry} is not as registered"


def _grading_departures(latest: Registration, night: ScoredNight) -> Iterator[str]:
    for suite in latest.suites:
        controls = [row for row in night.controls if row.suite == suite.suite]
        is_scored = any(row.suite == suite.suite for row in night.scoreboard)
        if not (is_scored and controls and (setup := Setup.stored_in(controls[0]))):
            continue
        yield from method.setup_departures(latest.plan, suite, setup)
        if suite.groups is not None:
            scored = {row.problem_id for row in controls if row.is_scored}
            own = (row for row in night.problems if row.suite == suite.suite)
            used = groups_of((row.problem_id, row.problem_group) for row in own)
            among = scored & {each.problem_id for each in suite.problems}
            if names := sorted(regrouped(suite.groups, used, among)):
                count = counted(len(names), "problem")
                yield f"{suite.suite} has {count} grouped otherwise ({abbreviated(names, 3)})"


def _problem_changes(
    logged: list[RegisteredProblem], rows: list[ProblemRow], commitments: Commitments
) -> Iterator[str]:
    promised = {each.commitment: each for each in logged}
    found = {}
    for row in rows:
        kept = commitments.find(row.problem_digest)
        found[kept.value if kept else row.problem_digest] = row
    is_unsalted = not commitments.secret and any(each.split == "held_out" for each in logged)
    cause = f" ({secrets.SALT_FILE} is not here)" if is_unsalted else ""
    if new := found.keys() - promised.keys():
        yield f"{counted(len(new), 'problem')} not registered{cause}"
    if gone := promised.keys() - found.keys():
        yield f"{counted(len(gone), 'problem')} registered and gone"
    shared = (each for each in promised if each in found)
    if moved := [
        found[each].problem_id for each in shared if has_moved(promised[each], found[each])
    ]:
        yield f"{counted(len(moved), 'problem')} in another split ({abbreviated(moved, 3)})"
