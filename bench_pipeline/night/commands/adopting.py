"""`corpus adopt`: finding stored answers that can be references."""

from collections.abc import Collection
from dataclasses import dataclass, field
from datetime import date

from bench_pipeline.authoring import adoption
from bench_pipeline.authoring.adoption import Candidate
from bench_pipeline.config.suites import Suite
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.verification.sharing import sandboxes_kept
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.store import Warehouse


@dataclass
class Adoption:
    adopted: list[Candidate] = field(default_factory=list)
    # Why each other problem still has no reference.
    lacking: dict[str, str] = field(default_factory=dict)


def adopt_references(
    project: Project, suite: Suite, entry: str | None, is_dry_run: bool
) -> Adoption:
    """From the latest published night that has a usable answer. The suite is native."""
    language = project.languages[suite.language or "python"]
    problems = {
        each.id: each
        for each in project.problems(suite)
        if adoption.lacks_reference(suite.path, each, language)
    }
    found = Adoption(
        lacking=dict.fromkeys(problems, "no stored answer passed, or each has an integrity flag")
    )
    for name in (name for name, each in problems.items() if each.is_disputed):
        found.lacking[name] = "an erratum disputes it"
    wanted = {name for name, each in problems.items() if not each.is_disputed}
    warehouse, seen = open_warehouse(project), set[tuple[str, str]]()
    with sandboxes_kept():
        for day in reversed(warehouse.dates(VERDICTS)):
            if not wanted:
                break
            if not (candidates := _candidates(warehouse, day, suite.id, wanted, entry, seen)):
                continue
            for each in candidates:
                found.lacking[each.problem_id] = (
                    "no stored answer passes the current tests and controls"
                )
            with project_grader(project, language.id, suite.id) as grader:
                for each in adoption.verified(grader, problems, candidates):
                    wanted.remove(each.problem_id)
                    del found.lacking[each.problem_id]
                    path = adoption.reference_path(suite.path, problems[each.problem_id], language)
                    if is_dry_run or adoption.write_reference(path, each, language):
                        found.adopted.append(each)
    return found


def _candidates(
    warehouse: Warehouse,
    day: date,
    suite: str,
    problems: Collection[str],
    entry: str | None,
    seen: set[tuple[str, str]],
) -> list[Candidate]:
    """Each program once, however many nights and entries have it."""
    rows = warehouse.nights(VERDICTS, [day], suite=[suite], problem_id=problems, outcome=["pass"])
    fresh = []
    for row in sorted(rows, key=lambda each: (each.problem_id, each.entry, each.sample)):
        key = row.problem_id, row.code_digest or ""
        if row.code_digest and not row.flags and entry in (None, row.entry) and key not in seen:
            seen.add(key)
            fresh.append((row, row.code_digest))
    if not fresh:
        return []
    texts = warehouse.find_all(TEXTS, {digest for _, digest in fresh})
    models = {row.entry: row.model for row in warehouse.rows(SCOREBOARD, day)}
    return [
        Candidate(
            suite=suite,
            problem_id=row.problem_id,
            entry=row.entry,
            model=models.get(row.entry),
            run_date=day,
            sample=row.sample,
            code=texts[digest].text,
        )
        for row, digest in fresh
    ]
