"""[report]: the manuscript, and what the worthiness gate is told by a person."""

import re
from datetime import date
from typing import Annotated

from pydantic import BeforeValidator, Field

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
    return one_of("red line", [name.replace("_", "-") for name in RED_LINES])(value).replace(
        "-", "_"
    )


class Judgement(Table):
    """It names one report or finding, so that it cannot pass for a verdict on the next."""

    of: Annotated[str, BeforeValidator(_subject)]
    by: str = Field(pattern=r"\S")
    novel: bool | None = None
    meaningful_advance: bool | None = None
    claims_supported: bool | None = None
    red_lines: tuple[Annotated[str, BeforeValidator(_red_line)], ...] = ()


class ReportSettings(Table):
    title: str | None = Field(None, pattern=r"\S", max_length=240)
    bibliography: FilePath | None = None
    category: str | None = Field(None, pattern=r"^[a-z-]+(\.[A-Za-z-]+)?$")
    max_detectable_gap: float = Field(0.1, gt=0, lt=1)
    min_unseen_problems: int = Field(30, ge=1)
    judgements: tuple[Judgement, ...] = Field((), alias="judgement")

    def judgements_of(self, subject: str) -> list[Judgement]:
        return [each for each in self.judgements if subject.startswith(each.of)]
