"""[[suite]]: a set of problems."""

from typing import Annotated, Literal

from pydantic import BeforeValidator

from bench_pipeline.config.values import FilePath, Id, Name, Table, folded


class Suite(Table):
    id: Id
    path: FilePath
    format: Name = "native"
    language: Name | None = None
    tests: Annotated[Literal["base", "plus"], BeforeValidator(folded)] | None = None
    only_split: Annotated[Literal["train", "held_out"], BeforeValidator(folded)] | None = None
    problems: tuple[str, ...] | None = None
