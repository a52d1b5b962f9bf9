"""The variants that a warehouse has graded."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import model_family
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.recorded import Recording, recording_for
from bench_pipeline.project import Project
from bench_pipeline.registry.answer_marks import answer_marks
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import VARIANTS
from bench_pipeline.warehouse.store import Row, Warehouse

# A file with this share of another's answers has had results, whatever else was changed in it.
_NEAR_COPY = 0.8


class Variant(NamedTuple):
    suite: str
    config_digest: str
    answers_digest: str | None

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[name] for name in cls._fields))


def variant_of(
    project: Project, entry: Entry, suite: Suite, problems: list[Problem]
) -> tuple[Variant, Recording | None]:
    recording = recording_for(project, entry, suite, problems) if entry.is_recorded else None
    return Variant(
        suite.id, config_digest(entry), recording.digest if recording else None
    ), recording


@dataclass(frozen=True)
class Graded:
    families: dict[Variant, str]
    marks: dict[Variant, dict[str, str]]
    # For each, the first of those that differ from it only in which problems they answer.
    origins: dict[Variant, Variant]

    @classmethod
    def read(cls, warehouse: Warehouse) -> Self:
        rows = sorted(warehouse.dicts(VARIANTS), key=lambda row: row["run_date"])
        marks = {
            Variant.of(row): dict(each.split(" ", 1)[::-1] for each in row["answer_marks"])
            for row in rows
            if row["answer_marks"]
        }
        # Nights from before that table are on the scoreboard only.
        known = {Variant.of(row)[:2] for row in rows}
        scores = warehouse.read(SCOREBOARD, columns=[*Variant._fields, "model", "n_samples"])
        rows += [r for r in scores.to_pylist() if r["n_samples"] and Variant.of(r)[:2] not in known]
        origins: dict[Variant, Variant] = {}
        for variant, own in marks.items():
            alike = (each for each in origins if each[:2] == variant[:2])
            first = next((each for each in alike if _agreement(own, marks[each]) == 1), variant)
            origins[variant] = origins.get(first, first)
        return cls({Variant.of(row): model_family(row["model"]) for row in rows}, marks, origins)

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
