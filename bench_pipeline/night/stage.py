"""What a stage of a night is, and what it tells of its work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.night import versions
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import failure_noted
from bench_pipeline.project import Project

# A small table for people: each line has its cells by their headings.
Listing = Sequence[Mapping[str, object]]


@dataclass(frozen=True)
class Summary:
    # Dagster shows these as the asset's metadata.
    facts: Mapping[str, int | float | str | Path | Listing] = field(default_factory=dict)
    # Why the stage's check does not pass.
    fault: str | None = None


class Check(NamedTuple):
    name: str
    description: str
    # A failed check stops the night, fails the run once it is over, or is only shown.
    effect: Literal["stops", "fails", "warns"] = "fails"


@dataclass(frozen=True)
class Stage:
    # Also its asset's key.
    name: str
    # Takes the night, and the entry too in the phase that has one. Its docstring describes it.
    work: Callable[[Night], Summary] | Callable[[Night, Entry], Summary]
    after: Sequence[str] = ()
    check: Check | None = None
    # draft, revision: that of the night, under its plan. settings: today's bench.toml.
    works_on: Literal["settings", "draft", "revision"] = "draft"
    kind: str | None = "parquet"
    # False if it is made from every night at once.
    is_dated: bool = True
    # The tables that it writes for a night, besides any of its own name.
    tables: Sequence[str] = ()
    # What most of its time goes on, if not our own code.
    waits_for: Literal["models", "sandboxes"] | None = None
    code_version: Callable[[Project], str] = versions.of_release
    # Of what it made, unless that is the table of its name.
    data_version: Callable[[Night], str] = versions.of_revision

    def run(self, night: Night, entry: str | None = None) -> Summary:
        work: Callable[..., Summary] = self.work
        if self.works_on != "draft":
            return work(night.under_plan() if self.works_on == "revision" else night)
        with night.turn(is_shared=entry is not None):
            draft = night.drafting().under_plan()
            if entry is None:
                return work(draft)
            if not (planned := draft.required_plan().entry(entry)) or not planned.settings:
                return Summary({"skipped": "this entry is not in the night's plan"})
            with failure_noted(draft, entry, self.name):
                return work(draft, draft.project.entry(entry))


@dataclass(frozen=True)
class Phase:
    """Stages that run together, as one job."""

    name: str
    group: str
    description: str
    stages: Sequence[Stage]

    def only(self, *stages: Stage) -> "Phase":
        return replace(self, stages=stages)
