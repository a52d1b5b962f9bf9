"""[publication]: who stands behind a report or a release, and on what terms."""

import re
from typing import Annotated

from pydantic import AfterValidator, Field

from bench_pipeline.config.values import Table, Url


def not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("this is blank. Fill it in.")
    return text


def _checked_orcid(text: str) -> str:
    pattern = r"(?:(?:https?://)?orcid\.org/)?((?:\d{4}-){3}\d{3}[\dX])"
    if not (found := re.fullmatch(pattern, text.strip(), re.ASCII)):
        raise ValueError(f"{text!r} is not an ORCID iD. Write it like 0000-0000-0000-0001.")
    return found[1]


class Author(Table):
    """An author of reports and releases."""

    name: Annotated[str, AfterValidator(not_blank)]
    """A person as `Family, Given`. A name with no comma is an organisation's."""
    orcid: Annotated[str, AfterValidator(_checked_orcid)] | None = None
    """The iD's sixteen digits, with hyphens, or its address."""
    affiliation: str | None = None
    """As it should be printed."""


class Publication(Table):
    """Who stands behind a [report](report.md) or a [release](releases.md), and on what terms."""

    authors: tuple[Author, ...] = Field((), alias="author")
    license: str | None = None
    """An SPDX id, for the results. Problems keep their own terms."""
    url: Url | None = None
    """Where the site is published."""
    repository: Url | None = None
    """The public git repository of the benchmark."""
    ai_disclosure: str | None = None
    """What AI was used for."""
