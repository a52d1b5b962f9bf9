"""[registration]: what is declared before the results."""

from bench_pipeline.config.values import Id, Table


class RegistrationSettings(Table):
    """What [`register`](registration.md) declares, beside the entries, suites and method."""

    hypothesis: str | None = None
    """In a sentence."""
    comparisons: tuple[tuple[Id, Id], ...] = ()
    """The pairs of entries that are planned."""
    exploratory: tuple[Id, ...] = ()
    """Entries that are run and counted, and never registered."""
