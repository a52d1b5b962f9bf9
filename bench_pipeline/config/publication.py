"""[publication]: who stands behind a report or a release, and on what terms."""

from pydantic import Field

from bench_pipeline.config.values import Table, Url


class Author(Table):
    """An author of reports and releases."""

    name: str = Field(min_length=1)
    """A person as `Family, Given`. A name with no comma is an organisation's."""
    orcid: str | None = Field(None, pattern=r"^\d{4}-\d{4}-\d{4}-\d{3}[\dX]$")
    """The iD's sixteen digits, with hyphens."""
    affiliation: str | None = None
    """As it should be printed."""


class Publication(Table):
    """Who stands behind a [report](report.md) or a [release](releases.md), and on what terms."""

    authors: tuple[Author, ...] = Field((), alias="author")
    license: str | None = None
    """An SPDX id, for the released data."""
    url: Url | None = None
    """Where the site is published."""
    repository: Url | None = None
    """The public git repository of the benchmark."""
    ai_disclosure: str | None = None
    """What AI was used for."""
