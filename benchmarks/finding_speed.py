"""The search for findings on top of a year in which every entry answered anew every night.

    python -m benchmarks.finding_speed     # from the checkout's root

The entries and problems are those of year_of_nights.py. The last two nights are scored in full.
Of the others, only the rows of `answer_sets` are made up, because the search reads no more.
"""

import tempfile
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path

import numpy as np

from bench_pipeline.night.answer_sets import store_answer_sets
from bench_pipeline.night.context import Night
from bench_pipeline.night.findings import record_findings
from bench_pipeline.night.stages import leaderboard, scoreboard
from bench_pipeline.project import Project
from bench_pipeline.tables.findings import ANSWER_SETS, FINDINGS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.opening import open_warehouse
from benchmarks import year_of_nights as year


def main(folder: Path) -> None:
    entries = (year.ENTRY.format(n, year.SAMPLES, year.START) for n in range(year.ENTRIES))
    (folder / "bench.toml").write_text(year.HEADER + "".join(entries))
    project, chance = Project.load(folder), np.random.default_rng(0)
    warehouse = open_warehouse(project)
    *earlier, yesterday, today = (year.START + timedelta(n) for n in range(year.NIGHTS))
    for day in (yesterday, today):
        year.write_answers(project, day)
        scoreboard.run(Night(project, day))
        leaderboard.run(Night(project, day))
    year.timed("summing up one night", partial(store_answer_sets, warehouse, yesterday))
    rows = warehouse.rows(ANSWER_SETS, yesterday)
    for day in earlier:
        warehouse.write(SCOREBOARD, [], day)
        keys = chance.integers(1, 1 << 60, (len(rows), year.PROBLEMS)).tolist()
        fresh = [
            replace(row, run_date=day, answer_keys=own, set_digest=str(day))
            for row, own in zip(rows, keys, strict=True)
        ]
        warehouse.write(ANSWER_SETS, fresh, day)
    year.timed("with every separation new", partial(record_findings, Night(project, today)))
    print(f"findings: {warehouse.read(FINDINGS).num_rows}")
    year.timed("with those known", partial(record_findings, Night(project, today)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
