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
    """A set of [problems](problems.md), in one format and one language."""

    id: Id
    """Its name in every table."""
    path: FilePath
    """Its file or folder."""
    format: Name = "native"
    """One of the [formats](problems.md)."""
    language: Name | None = None
    """The language of its answers. The default is the format's own, or Python."""
    tests: Annotated[Literal["base", "plus"], BeforeValidator(folded)] | None = None
    """For EvalPlus: `base`, or `plus` for both sets of inputs, which is the default."""
    only_split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    """`train` or `held_out` keeps only the problems of that split."""
    problems: tuple[str, ...] | None = None
    """Keep only the problems with these ids. Scores are then labelled as partial."""
    examples: FilePath | None = None
    """A file of visible examples, for [the router](router.md)."""
    packages: tuple[Requirement, ...] | None = None
    """[Python packages](sandbox.md) for answers and tests, besides NumPy. `[]` gives none."""
    task: Annotated[Literal["project", "test"], BeforeValidator(folded)] | None = None
    """For [repository tasks](repositories.md): `test` asks for a test of the bug, not a fix."""
    repos: FilePath | None = None
    """For repository tasks: the folder of clones, as OWNER/NAME. By default `repos`, beside the
    tasks."""
    mine: FilePath | None = None
    """A repository whose new commits are [mined](repositories.md) into `path`."""
    speaks_of: Annotated[Literal["these", "repositories"], BeforeValidator(folded)] | None = None
    """`repositories` counts each repository as one observation, so that intervals apply to
    repositories in general. The default, `these`, counts each task."""
    context: FilePath | None = None
    """For [proofs](judge.md): a built Lake project, whose modules they may import."""

    # These are the corpus's, so they hold for every suite with the same path.
    held_out: float | None = Field(None, ge=0, le=1)
    """The share of problems to [hold out](held-out.md), from 0 to 1. A group stays together."""
    split_seed: int = 0
    """The seed that chooses them."""
    retire_after_days: int = Field(180, ge=0, le=36_500)
    """The age at which `corpus rotate` retires a held-out problem."""
    monthly_additions: int | None = Field(None, ge=0)
    """Warn if fewer were added in the last 31 days. By default 1 if dated ones are held out."""
    history: FilePath | None = None
    """The file that records freezes, retirements, marks and errata. By default `history.jsonl` in a
    native suite's folder, else `corpus/NAME.history.jsonl`, after the suite's file."""

    @model_validator(mode="after")
    def _is_known_to_routers(self, info: ValidationInfo) -> Self:
        if info.context is not None:
            info.context.setdefault("suites", []).append(self)
        return self


CORPUS_SETTINGS = ("held_out", "split_seed", "retire_after_days", "monthly_additions", "history")
