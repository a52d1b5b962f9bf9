"""The chain of publications, and what the board says of the night's own revisions."""

from collections.abc import Iterator
from itertools import pairwise

from bench_pipeline.recompute.folder import CHAIN, Record
from bench_pipeline.recompute.night import Night, where

GAPS = ("lost", "write_off")


def check_chain(night: Night) -> None:
    if "revisions" not in night.tables and night.is_format_1 and not night.board.get("revisions"):
        return
    links, day = night.tables["revisions"], night.board["run_date"]
    (own,) = where(links, run_date=day, status="current")
    behind = links[: links.index(own) + 1]
    is_whole = [row["sequence"] for row in behind] == [*range(1, len(behind) + 1)]
    night.require(is_whole, f"{CHAIN}: a publication is left out")
    for first, second in pairwise(behind):
        is_linked = second["previous_digest"] == first["manifest_digest"]
        is_unknown = second["status"] == "lost" and not second["previous_digest"]
        night.require(is_linked or is_unknown, f"{CHAIN}: link {second['sequence']} is broken")
    shown = [row for row in links if row["run_date"] == day or row["status"] in GAPS]
    night.require(night.board["revisions"] == shown, f"leaderboard.json: it is not as in {CHAIN}")
    lasts = {(row["suite"], row["entry"]): row for row in night.board["revision_changes"]}
    for (suite, entry), row in lasts.items():
        now = [*where(night.board["rows"], suite=suite, entry=entry, window_id="all"), {}][0]
        after = {f"{name}_after": now.get(name) for name in ("pass_at_1", "rank_low", "rank_high")}
        night.expect(f"leaderboard.json, revision_changes, {entry}", row, after)


def chain_notes(links: list[Record], day: str) -> Iterator[str]:
    for row in links:
        if row["status"] == "lost":
            yield f"The record has a gap: a publication of {row['run_date'] or 'a night'} is lost."
        elif row["run_date"] == day and row["revision"] > 1:
            yield f"The night was revised at {row['published_at']} UTC: {row['reason']}"
