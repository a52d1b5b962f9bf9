"""[[suite]]: a set of problems."""

import re
from contextlib import suppress
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo, model_validator

from bench_pipeline.config.values import FilePath, Id, Name, Table, folded


def checked_requirement(text: str) -> str:
    from packaging import requirements

    with suppress(requirements.InvalidRequirement):
        parsed = requirements.Requirement(text.strip())
        # uv would take a name with an archive's ending for a file.
        if not parsed.url and not re.search(r"\.(whl|zip|tar|t?[gbx]z2?|zst)$", parsed.name):
            return str(parsed)
    raise ValueError(f"{text!r} is not a package's name. Write it like pandas or sympy>=1.13.")


Requirement = Annotated[str, AfterValidator(checked_requirement)]


class Suite(Table):
    """A set of [problems](corpus.md), in one format and one language."""

    id: Id
    """Its name in every table."""
    path: FilePath
    """Its file or folder."""
    format: Name = "native"
    """One of the [formats](corpus.md)."""
    language: Name | None = None
    """Python, or the format's own, unless this names another."""
    tests: Annotated[Literal["base", "plus"], BeforeValidator(folded)] | None = None
    """For EvalPlus: `base`, or `plus` for both sets of inputs, which is the default."""
    only_split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    """`train` or `held_out`, for a suite of one side."""
    problems: tuple[str, ...] | None = None
    """The ids of a subset. The result is labelled as partial."""
    examples: FilePath | None = None
    """A file of visible examples, for [the router](router.md#visible-examples)."""
    packages: tuple[Requirement, ...] | None = None
    """[Python packages](sandbox.md#packages) beside NumPy, for answers and tests. `[]` is none."""
    task: Annotated[Literal["project", "test"], BeforeValidator(folded)] | None = None
    """For [repository tasks](repositories.md): `test` asks for a test of the bug, not a fix."""
    repos: FilePath | None = None
    """The folder that has their clones, as OWNER/NAME. By default `repos`, beside the tasks."""
    mine: FilePath | None = None
    """A repository whose new commits are [mined](repositories.md#every-night) into `path`."""
    speaks_of: Annotated[Literal["these", "repositories"], BeforeValidator(folded)] | None = None
    """`repositories` counts each as one draw, for a claim about repositories in general."""
    context: FilePath | None = None
    """For [proofs](proofs.md): a built Lake project, whose modules they may import."""

    # These are the corpus's, so they hold for every suite with the same path.
    held_out: float | None = Field(None, ge=0, le=1)
    """The share of groups to [hold out](rolling-corpus.md#splits)."""
    split_seed: int = 0
    """The seed of that draw."""
    retire_after_days: int = Field(180, ge=0, le=36_500)
    """The age at which `corpus rotate` retires a held-out problem."""
    monthly_additions: int | None = Field(None, ge=0)
    """New problems due in any 31 days; 1 if dated problems are held out, else 0."""
    history: FilePath | None = None
    """The file that records freezes, retirements, marks and errata."""

    @model_validator(mode="after")
    def _is_known_to_routers(self, info: ValidationInfo) -> Self:
        if info.context is not None:
            info.context.setdefault("suites", []).append(self)
        return self


CORPUS_SETTINGS = ("held_out", "split_seed", "retire_after_days", "monthly_additions", "history")
