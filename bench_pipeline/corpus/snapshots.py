"""A night's copy of the corpus. Later stages read it, and never the suites' own files."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import date

from bench_pipeline.corpus.problems import STANDING, Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, abbreviated, counted
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.corpus import ERRATA, PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.warehouse.tables.scoring import LEADERBOARD

_LISTED = {"language", "added_at", "title", "difficulty", "tags", "provenance"}
# A problem's fields that are not in its content, by the column that holds each.
_STANDING = {"problem_group" if name == "group" else name: name for name in sorted(STANDING)}

Suites = Mapping[str, Sequence[Problem]]


def take_snapshot(
    warehouse: Warehouse,
    day: date,
    suites: Suites,
    upstream_hashes: Mapping[str, str | None] | None = None,
    warn: Callable[[str], None] = lambda message: None,
) -> list[Row]:
    """Returns a summary of each suite. A night that is closed keeps the suites that it had."""
    hashes = dict(upstream_hashes or {})
    if kept := _kept_suites(warehouse, day, suites, warn):
        suites = {**suites, **kept}
        hashes |= {row["suite"]: row["problem_set_hash"] for row in warehouse.rows(PROBLEMS, day)}
    for warning in _moves(warehouse, day, suites):
        warn(warning)
    rows, errata, summaries = [], [], []
    for suite, problems in suites.items():
        versions = (
            {"problem_digest": problem.digest, "content": json.dumps(problem.content)}
            for problem in problems
        )
        n_new = warehouse.add(PROBLEM_VERSIONS, versions)
        whole: Row = {"suite": suite, "snapshot_digest": _digest_of(problems)}
        whole["problem_set_hash"] = hashes.get(suite)
        rows += [
            whole
            | {"problem_id": each.id, "problem_digest": each.digest}
            | each.model_dump(include=_LISTED)
            | _standing(each)
            for each in problems
        ]
        errata += [
            {"suite": suite, "problem_id": each.id, "version": version} | erratum.model_dump()
            for each in problems
            for version, erratum in enumerate(each.errata, start=2)
        ]
        summaries.append(whole | {"n_problems": len(problems), "n_new_versions": n_new})
    warehouse.write(ERRATA, errata, day)
    warehouse.write(PROBLEMS, rows, day)
    return summaries


def load_snapshot(warehouse: Warehouse, day: date) -> dict[str, list[Problem]]:
    if not (rows := warehouse.rows(PROBLEMS, day)):
        raise BenchError(f"{day} has no corpus snapshot. Materialize corpus_snapshot first.")
    versions = warehouse.find_all(PROBLEM_VERSIONS, {row["problem_digest"] for row in rows})
    suites = defaultdict(list)
    for row in rows:
        content = json.loads(versions[row["problem_digest"]]["content"])
        standing = {field: row[column] for column, field in _STANDING.items() if row[column]}
        suites[row["suite"]].append(Problem.model_validate(content | standing))
    return dict(suites)


def _digest_of(problems: Sequence[Problem]) -> str:
    return digest(sorted(each.digest for each in problems))


def _standing(problem: Problem) -> Row:
    return {column: getattr(problem, field) for column, field in _STANDING.items()}


def _kept_suites(
    warehouse: Warehouse, day: date, suites: Suites, warn: Callable[[str], None]
) -> Suites:
    """A night that was published is closed by a later one, or by an erratum that it lacks."""
    if not warehouse.files(PROBLEMS, day):
        return {}
    stored = load_snapshot(warehouse, day)

    def state(problems: Sequence[Problem]) -> dict[str, Row]:
        return {each.digest: _standing(each) for each in problems}

    changed = [
        name for name in stored if name in suites and state(stored[name]) != state(suites[name])
    ]
    carried = {(name, each.id): each.errata for name in changed for each in stored[name]}
    new_errata = [
        each.id
        for name in changed
        for each in suites[name]
        if each.errata != carried.get((name, each.id), each.errata)
    ]
    published = warehouse.dates(LEADERBOARD)
    is_closed = day in published and (published[-1] > day or bool(new_errata))
    errata = f", with errata for {abbreviated(sorted(set(new_errata)))}" if new_errata else ""
    news = f"{abbreviated(changed)} changed after the snapshot of {day}{errata}."
    if changed and is_closed:
        warn(f"{news} That night is published, so it keeps its snapshot. Run a later date.")
    elif changed:
        warn(f"{news} No later night rests on it, so it is taken again.")
    return stored if is_closed else {}


def _moves(warehouse: Warehouse, day: date, suites: Suites) -> Iterator[str]:
    """Only retirement should move a problem, but a new seed, share or group does too."""
    if not (earlier := [night for night in warehouse.dates(PROBLEMS) if night <= day]):
        return
    columns = ["suite", "problem_id", "split"]
    rows = warehouse.read(PROBLEMS, earlier[-1], columns=columns).to_pylist()
    before = {(row["suite"], row["problem_id"]): row["split"] for row in rows}
    for suite, problems in suites.items():
        moved = [
            each.id
            for each in problems
            if before.get((suite, each.id)) not in (None, each.split) and not each.retired_on
        ]
        if moved:
            yield (
                f"{suite}: {counted(len(moved), 'problem')} changed sides since {earlier[-1]} "
                f"without retiring: {abbreviated(moved)}. One that was training-eligible is not "
                "safely held out. Restore `held_out`, `split_seed` or the group."
            )
