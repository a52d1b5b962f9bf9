"""The stage that checks a night against the registration log."""

from bench_pipeline.night import drafting
from bench_pipeline.night.binding import bind, stored_binding
from bench_pipeline.night.context import Night
from bench_pipeline.night.public_ranks import PublicTables
from bench_pipeline.night.stage import Summary

TABLES = PublicTables._fields


def run(night: Night) -> Summary:
    """One row is an entry: registered, withdrawn or exploratory. Reveals retired problems."""
    binding = stored_binding(night) if drafting.is_published_as_it_is(night) else bind(night)
    if binding.departures:
        night.listener.warn(f"the night is not as registered: {'; '.join(binding.departures)}.")
    shown = ("suite", "entry", "status", "is_late", "n_variants")
    return Summary(
        {"entries": [{name: getattr(row, name) for name in shown} for row in binding.entries]}
    )
