"""A night's copy of the corpus. Later stages read it, and never the suites' own files."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import date

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.corpus import PROBLEM_VERSIONS, PROBLEMS

_LISTED = {"language", "split", "added_at", "title", "difficulty", "tags", "provenance"}


def take_snapshot(
    warehouse: Warehouse,
    day: date,
    suites: Mapping[str, Sequence[Problem]],
    upstream_hashes: Mapping[str, str | None] | None = None,
) -> list[Row]:
    """Returns a summary of each suite."""
    rows, summaries = [], []
    for suite, problems in suites.items():
        versions = (
            {"problem_digest": problem.digest, "content": json.dumps(problem.content)}
            for problem in problems
        )
        n_new = warehouse.add(PROBLEM_VERSIONS, versions)
        whole: Row = {
            "suite": suite,
            "snapshot_digest": digest(sorted(each.digest for each in problems)),
        }
        whole["problem_set_hash"] = (upstream_hashes or {}).get(suite)
        rows += [
            whole
            | {"problem_id": each.id, "problem_digest": each.digest}
            | each.model_dump(include=_LISTED)
            for each in problems
        ]
        summaries.append(whole | {"n_problems": len(problems), "n_new_versions": n_new})
    warehouse.write(PROBLEMS, rows, day)
    return summaries


def load_snapshot(warehouse: Warehouse, day: date) -> dict[str, list[Problem]]:
    if not (rows := warehouse.rows(PROBLEMS, day)):
        raise BenchError(f"{day} has no corpus snapshot. Materialize corpus_snapshot first.")
    versions = warehouse.find(PROBLEM_VERSIONS, {row["problem_digest"] for row in rows})
    suites = defaultdict(list)
    for row in rows:
        content = json.loads(versions[row["problem_digest"]]["content"])
        suites[row["suite"]].append(Problem.model_validate(content))
    return dict(suites)
