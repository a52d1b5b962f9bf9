"""The variants that a warehouse has graded, even on a night that was revised since.

A variant is a configuration, or a file of recorded answers. A file that only gains answers as the
suite grows stays one variant. Variants are counted by model name, without its date or revision.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

import pyarrow as pa

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import model_family
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.recorded import Recording, recording_for
from bench_pipeline.project import Project
from bench_pipeline.registry.answer_marks import answer_marks, stored_marks
from bench_pipeline.registry.records import RegisteredEntry
from bench_pipeline.tables.registry import RegistrationRow
from bench_pipeline.tables.scoring import ScoreboardRow
from bench_pipeline.tables.verification import VariantRow

SCORE_COLUMNS = ["suite", "config_digest", "answers_digest", "model", "n_samples"]
# A file with this share of another's answers has had results, whatever else was changed in it.
_NEAR_COPY = 0.8


class Variant(NamedTuple):
    suite: str
    config_digest: str
    answers_digest: str | None

    @classmethod
    def of(cls, row: RegisteredEntry | RegistrationRow | ScoreboardRow | VariantRow) -> Self:
        return cls(row.suite, row.config_digest, row.answers_digest)

    @property
    def setup(self) -> tuple[str, str]:
        """All but the answers."""
        return self.suite, self.config_digest


def variant_of(
    project: Project, entry: Entry, suite: Suite, problems: list[Problem]
) -> tuple[Variant, Recording | None]:
    recording = recording_for(project, entry, suite, problems) if entry.is_recorded else None
    answers_digest = recording.digest if recording else None
    return Variant(suite.id, config_digest(entry), answers_digest), recording


@dataclass(frozen=True)
class Graded:
    families: dict[Variant, str]
    marks: dict[Variant, dict[str, str]]
    # For each, the first of those that differ from it only in which problems they answer.
    origins: dict[Variant, Variant]

    @classmethod
    def of(cls, variants: Iterable[VariantRow], scores: pa.Table) -> Self:
        """`scores` is the SCORE_COLUMNS of every night's scoreboard."""
        rows = sorted(variants, key=lambda row: row.run_date)
        families = {Variant.of(row): model_family(row.model) for row in rows}
        marks = {Variant.of(row): stored_marks(row) for row in rows if row.answer_marks}
        # Nights from before `variants` was kept are on the scoreboard only.
        known = {each.setup for each in families}
        distinct = scores.group_by(SCORE_COLUMNS).aggregate([]).select(SCORE_COLUMNS)
        for *identity, model, n_samples in zip(*distinct.to_pydict().values(), strict=True):
            if n_samples and (variant := Variant(*identity)).setup not in known:
                families[variant] = model_family(model)
        origins: dict[Variant, Variant] = {}
        for variant, own in marks.items():
            alike = (each for each in origins if each.setup == variant.setup)
            first = next((each for each in alike if _agreement(own, marks[each]) == 1), variant)
            origins[variant] = origins.get(first, first)
        return cls(families, marks, origins)

    def distinct(self, variants: Iterable[Variant]) -> set[Variant]:
        return {self.origins.get(each, each) for each in variants}

    def of_family(self, suite: str, family: str) -> set[Variant]:
        own = (each for each, other in self.families.items() if other == family)
        return self.distinct(each for each in own if each.suite == suite)

    def has_seen(self, variant: Variant, recording: Recording | None) -> bool:
        """On any suite, and recorded answers under any model's name."""
        unmarked = {each.config_digest for each in self.families if each not in self.marks}
        own = (
            answer_marks((a.problem_id, a.sample, a.text) for a in recording.answers)
            if recording
            else {}
        )
        return variant.config_digest in unmarked or any(
            _agreement(own, other) >= _NEAR_COPY for other in self.marks.values()
        )


def _agreement(first: dict[str, str], second: dict[str, str]) -> float:
    shared = first.keys() & second.keys()
    return sum(first[each] == second[each] for each in shared) / len(shared) if shared else 0
