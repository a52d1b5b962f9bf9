"""The stage that holds a night against the registration log."""

from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Summary
from bench_pipeline.registry.binding import bind_night


def run(night: Night) -> Summary:
    """One row is an entry: registered, withdrawn or exploratory. Opens retired problems."""
    standing = bind_night(night.project, night.day)
    if standing.departures:
        night.listener.warn(f"the night is not as registered: {'; '.join(standing.departures)}.")
    shown = ("suite", "entry", "status", "is_late", "n_variants")
    return Summary(
        {"entries": [{name: row.get(name) for name in shown} for row in standing.entries]}
    )
