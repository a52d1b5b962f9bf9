"""[publish]: where releases go, and what they say of suites and models that a bundle cannot."""

import re
from typing import Annotated, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field

from bench_pipeline.config.values import Table, Url, one_of

Relationship = Literal["first-party", "third-party", "collaborative", "other"]
Weights = Literal["open", "closed"]

_HUB_NAME = r"\w(?:[\w.-]{0,94}\w)?"


def is_hub_id(text: str) -> bool:
    is_shaped = re.fullmatch(f"{_HUB_NAME}/{_HUB_NAME}", text, re.ASCII)
    return bool(is_shaped) and not re.search(r"--|\.\.|\.git$", text)


def _checked_hub_id(text: str) -> str:
    if not is_hub_id(text := text.strip()):
        raise ValueError(f"{text!r} is not an id. Write OWNER/NAME, such as my-lab/my-bench.")
    return text


def _checked_credit(text: str) -> str:
    if not text.strip():
        raise ValueError("'credit' is empty. Say who made the problems.")
    return " ".join(text.split())


def spdx_id(text: str) -> str:
    """As SPDX spells it, which is the only spelling that CITATION.cff takes."""
    from packaging.licenses import canonicalize_license_expression

    try:
        name = canonicalize_license_expression(re.sub(r"\s+", "-", text.strip()))
    except ValueError:
        name = None
    if not name or " " in name:
        raise ValueError(f"{text!r} is not one SPDX id, such as MIT, Apache-2.0 or CC-BY-4.0.")
    return name


HubId = Annotated[str, AfterValidator(_checked_hub_id)]


class SuiteCredit(Table):
    """The authors and the licence of a suite's problems. NAME is the suite's id."""

    credit: Annotated[str, AfterValidator(_checked_credit)]
    """Who made the problems."""
    license: Annotated[str, AfterValidator(spdx_id)]
    """An SPDX id, or `LicenseRef-NAME` for other terms, whose text goes in `notice`."""
    url: Url | None = None
    """Where the problems come from."""
    notice: str | None = None
    """Text that must go with every copy, such as the MIT licence. It goes in NOTICE.txt."""


class ModelFacts(Table):
    """What Every Eval Ever needs to know about a model. NAME is an entry's `model`."""

    id: HubId | None = None
    """Its public id, `DEVELOPER/NAME`. Not needed if `model` has that form."""
    relationship: (
        Annotated[Relationship, BeforeValidator(one_of("relationship", get_args(Relationship)))]
        | None
    ) = None
    """Your relationship to it: `first-party`, `third-party`, `collaborative` or `other`."""
    weights: (
        Annotated[Weights, BeforeValidator(one_of("kind of weights", get_args(Weights)))] | None
    ) = None
    """Whether its weights are `open` or `closed`."""


class PublishSettings(Table):
    """Where [releases](releases.md) are uploaded."""

    dataset: HubId | None = None
    """The dataset on Hugging Face, as `OWNER/NAME`."""
    space: HubId | None = None
    """The Space on Hugging Face. By default it has the dataset's id."""
    zenodo_record: int | None = Field(None, ge=1)
    """The number of a published version on zenodo.org, to add versions to from a new warehouse."""
    suites: dict[str, SuiteCredit] = Field({}, alias="problems")
    models: dict[str, ModelFacts] = Field({}, alias="model")
