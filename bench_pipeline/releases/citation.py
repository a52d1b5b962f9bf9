"""A release's CITATION.cff, in version 1.2.0 of the format.

It has no DOI, because it is written before there is one. The format's list of licences, like
Zenodo's, lacks some of SPDX's newer ids.
"""

from collections.abc import Mapping

import yaml

from bench_pipeline.config.publication import Author
from bench_pipeline.releases.about import abstract, safe_url
from bench_pipeline.releases.release import Payload, Release, one_line

KEYWORDS = ["benchmark", "code generation", "leaderboard"]


def as_yaml(value: object) -> str:
    return yaml.safe_dump(value, sort_keys=False, allow_unicode=True, width=1 << 30)


def known(values: Mapping[str, object]) -> Payload:
    """These formats leave out what is unknown, and refuse a null."""
    return {name: value for name, value in values.items() if value not in (None, "", [], {})}


def person_names(author: Author) -> tuple[str, str] | None:
    """The family and the given names; None for an organisation."""
    family, comma, given = one_line(author.name).partition(",")
    return (family.strip(), given.strip()) if comma else None


def orcid_url(author: Author) -> str | None:
    return author.orcid and f"https://orcid.org/{author.orcid}"


def citation_cff(release: Release) -> str:
    publication = release.publication
    authors = [_author(each) for each in dict.fromkeys(publication.authors)]
    problems = [
        known(
            {
                "type": "data",
                "title": f"The problems of {name}",
                "authors": [{"name": one_line(given.credit)}],
                "url": given.url and safe_url(given.url),
                "notes": f"Licence: {given.license}",
            }
        )
        for name, given in release.credits.items()
        if given
    ]
    fields = {
        "cff-version": "1.2.0",
        "message": "This is a draft. Do not cite it."
        if release.is_draft
        else "If you use these results, please cite them as below.",
        "type": "dataset",
        "title": release.title,
        # The format needs an author, and none is invented.
        "authors": authors or [{"name": "anonymous"}],
        "abstract": abstract(release),
        "version": release.version,
        "date-released": str(release.day),
        "license": publication.license,
        "url": publication.url and safe_url(publication.url),
        "repository-code": publication.repository and safe_url(publication.repository),
        "keywords": KEYWORDS,
        "identifiers": [
            {
                "type": "other",
                "value": f"sha256:{release.bundle.digest}",
                "description": "The digest of the public bundle.",
            }
        ],
        "references": problems,
    }
    return as_yaml(known(fields))


def _author(author: Author) -> Payload:
    if not (names := person_names(author)):
        return known({"name": one_line(author.name), "orcid": orcid_url(author)})
    person = {"family-names": names[0], "given-names": names[1], "orcid": orcid_url(author)}
    return known(person | {"affiliation": author.affiliation})
