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
    """Who made a suite's problems, and on what terms they are passed on. NAME is its id."""

    credit: Annotated[str, AfterValidator(_checked_credit)]
    """Their makers."""
    license: Annotated[str, AfterValidator(spdx_id)]
    """An SPDX id, or `LicenseRef-NAME` for terms of their own."""
    url: Url | None = None
    """Where they come from."""
    notice: str | None = None
    """What the licence asks to be kept with every copy, such as MIT's copyright line and text."""


class ModelFacts(Table):
    """A model as the rest of the world knows it, under the name that entries give as `model`."""

    id: HubId | None = None
    """`DEVELOPER/NAME`."""
    relationship: (
        Annotated[Relationship, BeforeValidator(one_of("relationship", get_args(Relationship)))]
        | None
    ) = None
    """Yours to the model: `first-party`, `third-party`, `collaborative` or `other`."""
    weights: (
        Annotated[Weights, BeforeValidator(one_of("kind of weights", get_args(Weights)))] | None
    ) = None
    """`open` or `closed`."""


class PublishSettings(Table):
    """Where releases go."""

    dataset: HubId | None = None
    """The dataset on Hugging Face, as `OWNER/NAME`."""
    space: HubId | None = None
    """The Space, if its id is not the dataset's."""
    zenodo_record: int | None = Field(None, ge=1)
    """Any published version on zenodo.org, of a record that the receipts do not know of."""
    suites: dict[str, SuiteCredit] = Field({}, alias="problems")
    models: dict[str, ModelFacts] = Field({}, alias="model")
