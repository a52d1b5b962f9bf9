"""From format 1, where a night was whatever files lay in its folders, to format 2.

Each published night becomes its first revision, with the same files. Nothing is asked or graded.
A kill at any point leaves a mark that older releases refuse, and the next command goes on from it.
"""

from datetime import UTC, date, datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from bench_pipeline.errors import BenchError, abbreviated
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.scoring import LEADERBOARD, SCOREBOARD
from bench_pipeline.warehouse import layout, manifests
from bench_pipeline.warehouse.drafts import Draft, draft_path
from bench_pipeline.warehouse.publication import publish
from bench_pipeline.warehouse.store import Warehouse

_UNDER_WAY = "migrating_from"
_LEFTOVERS = "an upgrade left out the rows of entries that the night no longer had"


def is_format_1(root: Path) -> bool:
    if mark := layout.read_format(root):
        return 1 in (mark.get("format_version"), mark.get(_UNDER_WAY))
    has_nights = (root / "problems").exists()
    return has_nights and not any(
        (root / name).exists() for name in (manifests.FOLDER, layout.RECORD)
    )


def migrate_format_1(warehouse: Warehouse) -> None:
    root = warehouse.root
    with warehouse.lock("migration"):
        if not is_format_1(root):  # another process has done it
            return
        _require_readable(root)
        layout.write_format(root, **{_UNDER_WAY: 1})
        sealed = [table.name for table in TABLES.values() if table.is_sealed]
        names = (path.name[:10] for table in sealed for path in (root / table).glob("[0-9]*"))
        for day in sorted({*map(date.fromisoformat, names)}):
            _migrate_night(
                warehouse, day, [p for t in sealed for p in layout.plain_paths(root, t, day)]
            )
        layout.write_format(root)


def _require_readable(root: Path) -> None:
    """Or a damaged file would be published as it is."""
    damaged = []
    for path in (each for table in TABLES for each in layout.plain_paths(root, table)):
        try:
            pq.read_metadata(path)
        except (pa.ArrowInvalid, OSError):
            damaged.append(str(path.relative_to(root.parent)))
    if damaged:
        fault = f"the warehouse cannot be upgraded. It has damaged files: {abbreviated(damaged)}."
        raise BenchError(f"{fault} Restore them from a backup, or else delete them.")


def _migrate_night(warehouse: Warehouse, day: date, paths: list[Path]) -> None:
    root = warehouse.root
    if not warehouse.chain.last_revision(day) and not (root / draft_path(day)).exists():
        parts = {}
        for path in paths:
            table, _, *entry = path.relative_to(root).with_suffix("").parts
            if not entry or pq.read_metadata(path).num_rows:  # format 1 emptied what it removed
                part = layout.part_name(table, next(iter(entry), None))
                parts[part] = layout.record(root, part, day, path.read_bytes())
        Draft(run_date=day, revision=1, reason=None, plan=None, parts=parts).save(root)
    if not warehouse.chain.last_revision(day):
        if LEADERBOARD.name not in (draft := warehouse.draft(day)).parts:
            for path in paths:  # it was never published, so it stays a draft
                path.unlink()
            return
        written = (root / layout.plain_path(LEADERBOARD.name, day)).stat().st_mtime
        publish(warehouse, draft, None, datetime.fromtimestamp(int(written), UTC))
    draft = warehouse.draft(day)
    entries = {None, *warehouse.read(SCOREBOARD, day, columns=["entry"])[0].to_pylist()}
    parts = {part: file for part, file in draft.parts.items() if layout.entry_of(part) in entries}
    if parts != draft.parts and SCOREBOARD.name in parts:
        publish(warehouse, draft.model_copy(update={"parts": parts}), _LEFTOVERS, keeps_scores=True)
