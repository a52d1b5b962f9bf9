"""[[suite]]: a set of problems."""

from bench_pipeline.config.values import FilePath, Id, Name, Table


class Suite(Table):
    id: Id
    path: FilePath
    format: Name = "native"
    language: Name | None = None
    problems: tuple[str, ...] | None = None
