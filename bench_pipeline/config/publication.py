"""[publication]: who stands behind a report or a release, and on what terms."""

from pydantic import Field

from bench_pipeline.config.values import Table, Url


class Author(Table):
    # A person is "Family, Given". A name with no comma is an organisation's.
    name: str = Field(min_length=1)
    orcid: str | None = Field(None, pattern=r"^\d{4}-\d{4}-\d{4}-\d{3}[\dX]$")
    affiliation: str | None = None


class Publication(Table):
    authors: tuple[Author, ...] = Field((), alias="author")
    # An SPDX id, for the released data.
    license: str | None = None
    url: Url | None = None
    repository: Url | None = None
    ai_disclosure: str | None = None
