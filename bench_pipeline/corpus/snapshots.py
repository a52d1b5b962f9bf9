"""A night's copy of the corpus. Later stages read it, and never the suites' own files."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import NamedTuple

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.tables.corpus import ErratumRow, ProblemRow, ProblemVersionRow

Suites = Mapping[str, Sequence[Problem]]


class Snapshot(NamedTuple):
    problem_versions: list[ProblemVersionRow]
    errata: list[ErratumRow]
    problems: list[ProblemRow]


def snapshot_of(day: date, suites: Suites, upstream_hashes: Mapping[str, str | None]) -> Snapshot:
    found = Snapshot([], [], [])
    for suite, problems in suites.items():
        whole = snapshot_digest(problems)
        for problem in problems:
            content = json.dumps(problem.content)
            found.problem_versions.append(
                ProblemVersionRow(problem_digest=problem.digest, content=content)
            )
            found.errata.extend(_errata(day, suite, problem))
            found.problems.append(_row(day, suite, problem, whole, upstream_hashes.get(suite)))
    return found


def snapshot_digest(problems: Sequence[Problem]) -> str:
    return digest(sorted(each.digest for each in problems))


def _row(day: date, suite: str, problem: Problem, whole: str, upstream: str | None) -> ProblemRow:
    return ProblemRow(
        run_date=day,
        suite=suite,
        problem_id=problem.id,
        language=problem.language,
        split=problem.split,
        repository=problem.repository,
        problem_group=problem.group,
        retired_on=problem.retired_on,
        frozen_splits=problem.frozen_splits,
        is_regression=problem.is_regression,
        added_at=problem.added_at,
        title=problem.title,
        difficulty=problem.difficulty,
        tags=problem.tags,
        provenance=problem.provenance,
        problem_digest=problem.digest,
        snapshot_digest=whole,
        problem_set_hash=upstream,
    )


def _errata(day: date, suite: str, problem: Problem) -> Iterator[ErratumRow]:
    for version, erratum in enumerate(problem.errata, start=2):
        yield ErratumRow(
            run_date=day,
            suite=suite,
            problem_id=problem.id,
            version=version,
            kind=erratum.kind,
            noted_on=erratum.noted_on,
            reason=erratum.reason,
        )


def restored(
    rows: Iterable[ProblemRow], versions: Mapping[str, ProblemVersionRow]
) -> dict[str, list[Problem]]:
    """The reverse of `snapshot_of`."""
    suites = defaultdict(list)
    for row in rows:
        placement = {
            "split": row.split,
            "group": row.problem_group,
            "retired_on": row.retired_on,
            "frozen_splits": row.frozen_splits or [],
            "is_regression": bool(row.is_regression),
        }
        content = json.loads(versions[row.problem_digest].content)
        suites[row.suite].append(Problem.model_validate(content | placement))
    return dict(suites)


def side_changes(earlier: Sequence[ProblemRow], suites: Suites) -> Iterator[str]:
    """Only retirement should move a problem, but a new seed, share or group does too."""
    before = {(row.suite, row.problem_id): row.split for row in earlier}
    for suite, problems in suites.items():
        moved = [
            each.id
            for each in problems
            if before.get((suite, each.id)) not in (None, each.split) and not each.retired_on
        ]
        if moved:
            yield (
                f"{suite}: {counted(len(moved), 'problem')} changed sides since "
                f"{earlier[0].run_date} without retiring: {abbreviated(moved)}. One that was "
                "training-eligible is not safely held out. Restore `held_out`, `split_seed` or "
                "the group."
            )
