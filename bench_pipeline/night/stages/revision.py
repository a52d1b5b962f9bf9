"""The stage that publishes: it makes the night's draft its next revision."""

from collections.abc import Iterator

from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.night import drafting
from bench_pipeline.night.binding import stored_binding
from bench_pipeline.night.context import Night
from bench_pipeline.night.public_ranks import stored_public_ranks
from bench_pipeline.night.stage import Summary
from bench_pipeline.scoring.changes import revision_changes
from bench_pipeline.tables.public import PUBLIC_LEADERBOARD
from bench_pipeline.tables.revisions import REVISION_CHANGES, RevisionChangeRow
from bench_pipeline.tables.scoring import LEADERBOARD, SCOREBOARD
from bench_pipeline.warehouse import publication

TABLES = (REVISION_CHANGES.name,)


def run(night: Night) -> Summary:
    """Publishes the night, by writing a manifest of its plan and files. Until then, its results
    are in neither the site nor the database."""
    warehouse, day = night.warehouse, night.day
    if drafting.is_published_as_it_is(night):
        publication.abandon_draft(warehouse, day)
        return Summary({"revision": warehouse.chain.last_revision(day), "is new": False})
    for table in (SCOREBOARD, LEADERBOARD, PUBLIC_LEADERBOARD):
        if not warehouse.files(table, day):
            raise BenchError(f"{day} has no up-to-date {table.name}. Run the job `publish`.")
    _require_every_entry_tried(night)
    warehouse.write(REVISION_CHANGES, _changes(night), day)
    draft = warehouse.draft(day)
    reason = (draft.reason or "missing work was completed") if draft.revision > 1 else None
    published = publication.publish(warehouse, draft, reason)
    return Summary({"revision": published.revision, "is new": True, "reason": reason or ""})


def _require_every_entry_tried(night: Night) -> None:
    """A night that is not run, or a new plan that is only half run, must not empty the board."""
    day, entries = night.day, dict.fromkeys(row.entry for row in night.rows(SCOREBOARD))
    published = {row.entry for row in night.published().rows(SCOREBOARD) if row.n_samples}
    untried = [name for name in entries if name in published and not drafting.is_tried(night, name)]
    if untried:
        raise BenchError(
            f"{day} has a new plan, under which {abbreviated(untried)} has not been run, so it is "
            f"not published again yet. Finish it with `bench-pipeline run --date {day}`."
        )
    if entries and not any(drafting.is_tried(night, name) for name in entries):
        fix = f"Run it with `bench-pipeline run --date {day}`."
        raise BenchError(f"no entry has been run on {day}, so it is not published yet. {fix}")


def _changes(night: Night) -> Iterator[RevisionChangeRow]:
    """Those of earlier revisions too, so that the current one tells the night's whole story."""
    before, day = night.published(), night.day
    if not before.warehouse.current(day):
        return
    number = night.warehouse.draft(day).revision
    yield from before.rows(REVISION_CHANGES)
    yield from revision_changes(
        day, number, "all", before.rows(LEADERBOARD), night.rows(LEADERBOARD)
    )
    _, public = stored_public_ranks(before, stored_binding(before))
    yield from revision_changes(
        day, number, "public", public.leaderboard, night.rows(PUBLIC_LEADERBOARD)
    )
