"""What the next record of the log would say."""

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, fields, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import refusal
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.rolling import Corpus
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.generation.identity import harness
from bench_pipeline.generation.recorded import read_recording
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.commitments import Commitments
from bench_pipeline.registry.groups import groups_of
from bench_pipeline.registry.history import REPLACED, SUITE_REMOVED, EntryKey, LoggedEntry
from bench_pipeline.registry.log import Log
from bench_pipeline.registry.method import plan_of
from bench_pipeline.registry.records import (
    LastScore,
    RegisteredEntry,
    RegisteredLanguage,
    RegisteredProblem,
    RegisteredSuite,
    RegistrationTerms,
    ResultsSoFar,
    WithdrawalTerms,
)
from bench_pipeline.registry.submissions import require_policy
from bench_pipeline.registry.variants import Graded, Variant, variant_of
from bench_pipeline.tables.scoring import ScoreboardRow
from bench_pipeline.verification.setup import Setup


class _Admission(NamedTuple):
    variant: Variant
    extends: str | None
    is_late: bool


@dataclass(frozen=True)
class Proposal:
    """A registration of the suites, the plan, and each entry that is neither exploratory nor
    withdrawn."""

    project: Project
    log: Log
    salt: str
    graded: Graded
    # Those of some problems' digests that the warehouse has stored.
    stored_among: Callable[[Collection[str]], Collection[str]]
    warn: Callable[[str], None]

    def terms(self) -> RegistrationTerms:
        config = self.project.config
        if not (entries := [*self._entries()]):
            raise InputError("every entry is exploratory or withdrawn, so none can be registered.")
        compared = {name for pair in config.registration.comparisons for name in pair}
        for name in compared.intersection(config.registration.exploratory):
            fault = f"{name} is exploratory, so no comparison with it can be planned."
            raise self.project.setting_error(fault, "registration", "comparisons")
        used = {each.suite for each in (*entries, *self.log.entries.values())}
        return RegistrationTerms(
            benchmark=config.benchmark.name,
            hypothesis=self._redacted(config.registration.hypothesis),
            plan=plan_of(config),
            suites=[self._suite(name) for name in self.problems if name in used],
            entries=entries,
            nights=config.registration.dates or None,
        )

    @cached_property
    def problems(self) -> dict[str, list[Problem]]:
        return {name: corpus.chosen() for name, corpus in self._corpora.items()}

    @cached_property
    def _corpora(self) -> dict[str, Corpus]:
        return {suite.id: self.project.corpus(suite) for suite in self.project.config.suites}

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self.project)

    def _redacted(self, text: str | None) -> str | None:
        return text and self._redactor.text(text)

    def _suite(self, name: str) -> RegisteredSuite:
        problems, commitments = self.problems[name], Commitments.in_log(self.log, self.salt)
        seen = self.stored_among({each.digest for each in problems})
        lateness = {each.commitment: each.is_late for each in self.log.problems()}

        def registered(problem: Problem) -> RegisteredProblem:
            kept = commitments.find(problem.digest) or (
                problem.is_held_out and commitments.salted(problem.digest)
            )
            commitment = kept.value if kept else problem.digest
            return RegisteredProblem(
                problem_id=problem.id,
                commitment=commitment,
                split=problem.split,
                retired_on=problem.retired_on,
                frozen_splits=[*problem.frozen_splits],
                is_regression=problem.is_regression,
                is_late=lateness.get(commitment, problem.digest in seen),
            )

        rows = [registered(each) for each in sorted(problems, key=lambda problem: problem.id)]
        setup = Setup.chosen(self.project, name, problems[0].language)
        return RegisteredSuite(
            suite=name,
            commitment=digest([*map(asdict, rows)]),
            problems=rows,
            retired=sorted(p.id for p in self._corpora[name].problems.values() if p.retired_on),
            language=RegisteredLanguage(
                toolchain_digest=setup.toolchain_digest,
                profile_digest=setup.profile_digest,
                lock_digest=setup.lock_digest,
            ),
            groups=groups_of((each.id, each.group) for each in problems),
        )

    def _entries(self) -> Iterator[RegisteredEntry]:
        config = self.project.config
        exploratory = config.registration.exploratory
        for entry in (each for each in config.entries if each.id not in exploratory):
            for name in {each.id for each in entry.members}.intersection(exploratory):
                fault = f"{name} is exploratory, so the router {entry.id} must be too."
                raise self.project.setting_error(fault, "registration", "exploratory")
            try:
                admissions = [(s, self._admission(entry, s)) for s in config.suites_of(entry)]
            except InputError as error:
                if entry.id not in self.project.submitted:
                    raise
                self.warn(refusal(error))
                continue
            for suite, admission in admissions:
                if admission:
                    yield RegisteredEntry(
                        training_cutoff=entry.training_cutoff,
                        base=None if entry.base in exploratory else entry.base,
                        conflict_of_interest=self._redacted(entry.conflict_of_interest),
                        submitted_by=self._redacted(entry.submitted_by),
                        samples=entry.samples,
                        refresh=entry.refresh,
                        budget_usd=entry.budget_usd,
                        entry=entry.id,
                        harness=harness(entry),
                        model=self._redactor.setting(entry.model),
                        suite=suite.id,
                        config_digest=admission.variant.config_digest,
                        answers_digest=admission.variant.answers_digest,
                        extends=admission.extends,
                        is_late=admission.is_late,
                    )

    def _admission(self, entry: Entry, suite: Suite) -> _Admission | None:
        """Nothing, for an entry that was withdrawn."""
        variant, recording = variant_of(self.project, entry, suite, self.problems[suite.id])
        key = EntryKey(entry.id, suite.id, variant.config_digest, variant.answers_digest)
        earlier, extends = self.log.entries.get(key), None
        if not earlier and (earlier := self._shorter(entry, variant)):
            extends = earlier.answers_digest
        if earlier:
            is_final = earlier.withdrawn_reason not in (None, REPLACED, SUITE_REMOVED)
            return None if is_final else _Admission(variant, extends, earlier.is_late)
        if entry.submitted_by and (policy := self.project.config.submissions):
            require_policy(self.project, entry, policy, self.log, self.graded)
        # A live entry that was in time stays so on a suite that it has not been tried on.
        is_in_time = any(
            not each.is_late and Variant.of(each)._replace(suite=suite.id) == variant
            for each in self.log.entries.values()
        )
        is_seen = not is_in_time and self.graded.has_seen(variant, recording)
        # A router's score can be worked out from its entries' results before it is ever run.
        for member in entry.members:
            theirs, _ = variant_of(self.project, member, suite, self.problems[suite.id])
            is_seen = is_seen or theirs in self.graded.families
        return _Admission(variant, None, is_seen or variant in self.graded.families)

    def _shorter(self, entry: Entry, variant: Variant) -> LoggedEntry | None:
        """Its registration with the same answers, from when the suite had other problems."""
        if not entry.answers:
            return None
        suite = variant.suite
        extension = self.project.languages.extension_of(self.problems[suite][0].language)
        for record in reversed(self.log.registrations):
            for each in record.entries:
                if each.entry == entry.id and Variant.of(each).setup == variant.setup:
                    ids = [problem.problem_id for problem in record.problems(suite)]
                    try:
                        then = read_recording(entry.answers[suite], ids, (), extension)
                    except InputError:  # it answers none of those
                        return None
                    is_same = then.digest == each.answers_digest
                    return self.log.entries[EntryKey.of(each)] if is_same else None
        return None


def is_logged_already(terms: RegistrationTerms, log: Log) -> bool:
    def is_logged(entry: RegisteredEntry) -> bool:
        if not (logged := log.entries.get(EntryKey.of(entry))) or logged.withdrawn_reason:
            return False
        return _agree(entry, replace(logged, extends=None))

    return (
        bool(log)
        and _agree(terms, replace(log.registrations[-1], entries=terms.entries))
        and all(map(is_logged, terms.entries))
    )


def _agree(part: RegistrationTerms | RegisteredEntry, whole: object) -> bool:
    return all(getattr(part, each.name) == getattr(whole, each.name) for each in fields(part))


def withdrawal(project: Project, log: Log, entry: str, reason: str) -> WithdrawalTerms:
    active = {each.entry for each in log.entries.values() if not each.withdrawn_reason}
    if entry not in active:
        hint = suggestion(entry, active) if active else "No entry is."
        raise InputError(f"{entry!r} is not registered, or is withdrawn already. {hint}")
    return WithdrawalTerms(entry=entry, reason=Redactor(project).text(reason))


def results_so_far(
    log: Log, graded: Graded, scoreboards: Iterable[ScoreboardRow], nights: Iterable[date]
) -> ResultsSoFar:
    """`scoreboards` is every night's, the oldest first."""
    latest = {
        key: LastScore(**key._asdict(), last_run_date=row.run_date, last_pass_at_1=row.pass_at_1)
        for row in scoreboards
        if (key := EntryKey.of(row)) in log.entries and row.pass_at_1 is not None
    }
    return ResultsSoFar(
        has_results=bool(graded.families),
        last_scores=[*latest.values()],
        nights_with_results=sorted(nights),
    )
