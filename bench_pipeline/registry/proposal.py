"""What a registration says: the suites' commitments, and the entries."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits.rolling import Corpus
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.generation.identity import harness
from bench_pipeline.generation.recorded import read_recording
from bench_pipeline.project import Project
from bench_pipeline.recompute.history import (
    DECLARED,
    REPLACED,
    SUITE_REMOVED,
    entry_key,
    logged_entries,
)
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.commitments import Commitments
from bench_pipeline.registry.log import logged_problems
from bench_pipeline.registry.method import plan_of
from bench_pipeline.registry.submissions import require_policy
from bench_pipeline.registry.variants import Graded, Variant, variant_of
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS
from bench_pipeline.warehouse.store import Row


@dataclass(frozen=True)
class Proposal:
    project: Project
    records: Sequence[Row]
    salt: str

    def body(self) -> Row:
        config = self.project.config
        hypothesis, entries = config.registration.hypothesis, [*self._entries()]
        if not entries:
            raise InputError("every entry is exploratory or withdrawn, so none can be registered.")
        compared = {name for pair in config.registration.comparisons for name in pair}
        for name in compared.intersection(config.registration.exploratory):
            fault = f"{name} is exploratory, so no comparison with it can be planned."
            raise self.project.setting_error(fault, "registration", "comparisons")
        used = {each["suite"] for each in (*entries, *self._known.values())}
        return {
            "kind": "registration",
            "benchmark": config.benchmark.name,
            "hypothesis": hypothesis and self._redactor.text(hypothesis),
            "plan": plan_of(config),
            "suites": [self._suite(name) for name in self.problems if name in used],
            "entries": entries,
        }

    @cached_property
    def problems(self) -> dict[str, list[Problem]]:
        return {name: corpus.chosen() for name, corpus in self._corpora.items()}

    @cached_property
    def _corpora(self) -> dict[str, Corpus]:
        return {suite.id: self.project.corpus(suite) for suite in self.project.config.suites}

    @cached_property
    def _known(self) -> dict[tuple[str, ...], Row]:
        return logged_entries(self.records)

    @cached_property
    def _graded(self) -> Graded:
        return Graded.read(self.project.warehouse)

    @cached_property
    def _redactor(self) -> Redactor:
        return Redactor(self.project)

    def _suite(self, name: str) -> Row:
        problems, commitments = self.problems[name], Commitments.in_log(self.records, self.salt)
        digests = {each.digest for each in problems}
        seen = self.project.warehouse.find_dicts(PROBLEM_VERSIONS, digests, ["problem_digest"])
        lateness = {each["commitment"]: each["is_late"] for each in logged_problems(self.records)}
        rows = []
        for each in sorted(problems, key=lambda problem: problem.id):
            kept = commitments.find(each.digest) or (
                each.is_held_out and commitments.salted(each.digest)
            )
            value = kept.value if kept else each.digest
            rows.append(
                {"problem_id": each.id, "commitment": value}
                | each.model_dump(
                    mode="json", include={"split", "retired_on", "frozen_splits", "is_regression"}
                )
                | {"is_late": lateness.get(value, each.digest in seen)}
            )
        retired = sorted(p.id for p in self._corpora[name].problems.values() if p.retired_on)
        return {"suite": name, "commitment": digest(rows), "problems": rows, "retired": retired}

    def _entries(self) -> Iterator[Row]:
        config = self.project.config
        for entry in (e for e in config.entries if e.id not in config.registration.exploratory):
            for name in {each.id for each in entry.members} & {*config.registration.exploratory}:
                fault = f"{name} is exploratory, so the router {entry.id} must be too."
                raise self.project.setting_error(fault, "registration", "exploratory")
            declared = entry.model_dump(mode="json", include={*DECLARED, "base", "budget_usd"})
            for name in ("conflict_of_interest", "submitted_by"):
                declared[name] = declared[name] and self._redactor.text(declared[name])
            if entry.base in config.registration.exploratory:
                declared["base"] = None
            declared |= {"entry": entry.id, "harness": harness(entry)}
            declared["model"] = self._redactor.setting(entry.model)
            for suite in config.suites_of(entry):
                if standing := self._standing(entry, suite):
                    yield declared | standing

    def _standing(self, entry: Entry, suite: Suite) -> Row | None:
        """Nothing, for an entry that was withdrawn."""
        variant, recording = variant_of(self.project, entry, suite, self.problems[suite.id])
        row = variant._asdict() | {"extends": None}
        earlier = self._known.get(entry_key(row | {"entry": entry.id}))
        if not earlier and (earlier := self._shorter(entry, suite, variant)):
            row["extends"] = earlier["answers_digest"]
        if earlier:
            is_final = earlier["withdrawn_reason"] not in (None, REPLACED, SUITE_REMOVED)
            return None if is_final else row | {"is_late": earlier["is_late"]}
        if entry.submitted_by and self.project.config.submissions:
            require_policy(self.project, entry, self.project.config.submissions)
        # A live entry that was in time stays so on a suite that it has not been tried on.
        elsewhere = (each for each in self._known.values() if Variant.of(each)[1:] == variant[1:])
        is_in_time = any(not each["is_late"] for each in elsewhere)
        is_seen = not is_in_time and self._graded.has_seen(variant, recording)
        # A router's score can be worked out from its entries' results before it is ever run.
        for member in entry.members:
            theirs, _ = variant_of(self.project, member, suite, self.problems[suite.id])
            is_seen = is_seen or theirs in self._graded.families
        return row | {"is_late": is_seen or variant in self._graded.families}

    def _shorter(self, entry: Entry, suite: Suite, variant: Variant) -> Row | None:
        """Its registration with the same answers, from when the suite had other problems."""
        if not entry.answers:
            return None
        extension = self.project.languages.extension_of(self.problems[suite.id][0].language)
        for record in reversed(self.records):
            for each in record.get("entries", ()):
                if each["entry"] == entry.id and Variant.of(each)[:2] == variant[:2]:
                    ids = [row["problem_id"] for row in logged_problems([record], suite.id)]
                    try:
                        then = read_recording(entry.answers[suite.id], ids, (), extension)
                    except InputError:  # it answers none of those
                        return None
                    is_same = then.digest == each["answers_digest"]
                    return self._known[entry_key(each)] if is_same else None
        return None
