"""[registration]: what is declared before the results."""

from bench_pipeline.config.values import Id, Table


class RegistrationSettings(Table):
    hypothesis: str | None = None
    comparisons: tuple[tuple[Id, Id], ...] = ()
    exploratory: tuple[Id, ...] = ()
