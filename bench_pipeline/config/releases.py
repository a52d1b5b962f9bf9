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
    """[publish.problems.ID]: who made a suite's problems, and on what terms they are passed on."""

    credit: Annotated[str, AfterValidator(_checked_credit)]
    license: Annotated[str, AfterValidator(spdx_id)]
    url: Url | None = None
    # What the licence asks to be kept with every copy, such as MIT's copyright line and text.
    notice: str | None = None


class ModelFacts(Table):
    """[publish.model."NAME"]: a model as the rest of the world knows it."""

    id: HubId | None = None
    relationship: (
        Annotated[Relationship, BeforeValidator(one_of("relationship", get_args(Relationship)))]
        | None
    ) = None
    weights: (
        Annotated[Weights, BeforeValidator(one_of("kind of weights", get_args(Weights)))] | None
    ) = None


class PublishSettings(Table):
    dataset: HubId | None = None
    space: HubId | None = None
    # Any published version on zenodo.org, for a record that the receipts do not know of.
    zenodo_record: int | None = Field(None, ge=1)
    suites: dict[str, SuiteCredit] = Field({}, alias="problems")
    models: dict[str, ModelFacts] = Field({}, alias="model")
