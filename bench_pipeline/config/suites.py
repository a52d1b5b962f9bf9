"""[[suite]]: a set of problems."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, ValidationInfo, model_validator

from bench_pipeline.config.values import FilePath, Id, Name, Table, folded


class Suite(Table):
    id: Id
    path: FilePath
    format: Name = "native"
    language: Name | None = None
    tests: Annotated[Literal["base", "plus"], BeforeValidator(folded)] | None = None
    only_split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    problems: tuple[str, ...] | None = None
    examples: FilePath | None = None

    # These are the corpus's, so they hold for every suite with the same path.
    held_out: float | None = Field(None, ge=0, le=1)
    split_seed: int = 0
    retire_after_days: int = Field(180, ge=0, le=36_500)
    monthly_additions: int | None = Field(None, ge=0)
    history: FilePath | None = None

    @model_validator(mode="after")
    def _is_known_to_routers(self, info: ValidationInfo) -> Self:
        if info.context is not None:
            info.context.setdefault("suites", []).append(self)
        return self


CORPUS_SETTINGS = ("held_out", "split_seed", "retire_after_days", "monthly_additions", "history")
