"""[report]: the manuscript, and what a person tells the publication checks."""

import re
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from bench_pipeline.config.publication import not_blank
from bench_pipeline.config.values import FilePath, Table, one_of

# Vox's own, from its publication-worthiness contract.
RED_LINES = (
    "fabricated_citation",
    "claim_evidence_mismatch",
    "undisclosed_ai_substantive_content",
    "ai_authorship_forbidden",
    "disallowed_ai_generated_figures",
    "unverifiable_benchmark_delta",
    "missing_reproducibility_essentials",
    "unresolved_socrates_contradiction",
)


def _subject(value: object) -> str:
    text = str(value).strip().lower()
    if not isinstance(value, date | str) or not re.fullmatch(
        r"\d{4}-\d\d-\d\d|[0-9a-f]{12,64}", text
    ):
        raise ValueError(
            f"{value!r} is neither a report's date, such as 2026-03-01, nor a finding's id in "
            "quotes, as `bench-pipeline findings` prints it."
        )
    return text


def _red_line(value: object) -> str:
    chosen = one_of("red line", [name.replace("_", "-") for name in RED_LINES])(value)
    return chosen.replace("-", "_")


class Judgement(Table):
    """A person's review of a report or finding; see [checks](releases.md#publication-checks)."""

    of: Annotated[str, BeforeValidator(_subject)]
    """A report's date, or a finding's id in quotes."""
    by: Annotated[str, AfterValidator(not_blank)]
    """Who judged it."""
    novel: bool | None = None
    """Whether the result is new."""
    meaningful_advance: bool | None = None
    """Whether it is a meaningful advance."""
    claims_supported: bool | None = None
    """Whether the evidence supports every claim. False gives `abstain`."""
    red_lines: tuple[Annotated[str, BeforeValidator(_red_line)], ...] = ()
    """Grounds to refuse publication, by Vox's names. No program can detect
    `undisclosed_ai_substantive_content` or `disallowed_ai_generated_figures`. The checks also raise
    `fabricated_citation`, `claim_evidence_mismatch`, `ai_authorship_forbidden`,
    `unverifiable_benchmark_delta` (no reference or no sandbox),
    `missing_reproducibility_essentials` (a finding's evidence changed) and
    `unresolved_socrates_contradiction` (a later finding reverses it)."""


class ReportSettings(Table):
    """The [manuscript](releases.md), and the thresholds of the publication checks."""

    title: Annotated[str, Field(max_length=240), AfterValidator(not_blank)] | None = None
    """The manuscript's title. By default it is made from the benchmark's name."""
    bibliography: FilePath | None = None
    """A BibTeX or BibLaTeX file. By default `references.bib`, if it exists."""
    category: str | None = Field(None, pattern=r"^[a-z-]+(\.[A-Za-z-]+)?$")
    """The arXiv category, such as `cs.SE`, for checklist.md."""
    max_detectable_gap: float = Field(0.1, gt=0, lt=1)
    """The gap in pass@1, as a fraction, that each suite must be able to detect."""
    min_unseen_problems: int = Field(30, ge=1)
    """How many problems each suite must hold out, and how many must be newer than every cutoff."""
    judgements: tuple[Judgement, ...] = Field((), alias="judgement")

    def judgements_of(self, subject: str) -> list[Judgement]:
        return [each for each in self.judgements if subject.startswith(each.of)]
