"""[[suite]]: a set of problems."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from bench_pipeline.config.values import FilePath, Id, Name, Table, folded


class Suite(Table):
    id: Id
    path: FilePath
    format: Name = "native"
    language: Name | None = None
    tests: Annotated[Literal["base", "plus"], BeforeValidator(folded)] | None = None
    only_split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    problems: tuple[str, ...] | None = None

    # These are the corpus's, so they hold for every suite with the same path.
    held_out: float | None = Field(None, ge=0, le=1)
    split_seed: int = 0
    retire_after_days: int = Field(180, ge=0, le=36_500)
    monthly_additions: int | None = Field(None, ge=0)
    history: FilePath | None = None


CORPUS_SETTINGS = ("held_out", "split_seed", "retire_after_days", "monthly_additions", "history")
