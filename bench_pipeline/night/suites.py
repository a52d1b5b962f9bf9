"""Reading a night's suites back from its snapshot and its controls."""

from collections.abc import Iterable
from datetime import date

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.snapshots import restored
from bench_pipeline.errors import BenchError
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.tables.verification import CONTROLS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Warehouse


def load_snapshot(warehouse: Warehouse, day: date) -> dict[str, list[Problem]]:
    if not (rows := warehouse.rows(PROBLEMS, day)):
        raise BenchError(f"{day} has no corpus snapshot. Materialize corpus_snapshot first.")
    versions = warehouse.find_all(PROBLEM_VERSIONS, {row.problem_digest for row in rows})
    return restored(rows, versions)


def stored_suites(
    warehouse: Warehouse, day: date, names: Iterable[str]
) -> dict[str, ControlledSuite]:
    snapshot, rows = load_snapshot(warehouse, day), warehouse.rows(CONTROLS, day)
    suites = {}
    for name in names:
        if name not in snapshot:
            raise BenchError(f"{day}'s snapshot is from before {name}. Materialize it again.")
        problems = {problem.id: problem for problem in snapshot[name]}
        controls = {row.problem_id: row for row in rows if row.suite == name}
        controlled = {row.problem_digest for row in controls.values()}
        if controlled != {problem.digest for problem in problems.values()}:
            raise BenchError(
                f"{day}'s snapshot of {name} has no controls. Materialize controls first."
            )
        suites[name] = ControlledSuite(name, problems, controls)
    return suites
