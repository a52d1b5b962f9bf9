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
    """Write a person as `Family, Given`. A name with no comma is taken as an organisation."""
    orcid: Annotated[str, AfterValidator(_checked_orcid)] | None = None
    """An ORCID iD, or its URL."""
    affiliation: str | None = None
    """The author's institution, as it should be printed."""


class Publication(Table):
    """The authors and the licence of [reports and releases](releases.md)."""

    authors: tuple[Author, ...] = Field((), alias="author")
    license: str | None = None
    """The SPDX id of the licence of the results. Problems keep their own licences."""
    url: Url | None = None
    """The URL of the published site."""
    repository: Url | None = None
    """The public git repository of the benchmark."""
    ai_disclosure: str | None = None
    """How AI was used in the work, or that it was not."""
