"""Reading a night's answers for the router, and checking them against the visible examples."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

import pyarrow as pa

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, InputError, abbreviated, suggestion
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.harnesses.visible import VisibleCheck
from bench_pipeline.generation.identity import ROUTER_VERSION
from bench_pipeline.languages.language import NoCode
from bench_pipeline.night.results import stored_observations
from bench_pipeline.night.suites import stored_suites
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.routing.measurements import MOST_CHECKED, Measurements, Samples
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.tables.generation import GENERATIONS, TEXTS
from bench_pipeline.tables.routing import VISIBLE_CHECKS
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.controls import require_enough
from bench_pipeline.verification.grader import Job, project_grader
from bench_pipeline.warehouse.store import Row


def night_of(project: Project, day: date | None) -> date:
    nights = project.warehouse.dates(LEADERBOARD)
    if not nights or (day and day not in nights):
        night = f"for {day}" if day else "yet"
        raise InputError(f"there are no results {night}. Make them with `bench-pipeline run`.")
    return day or nights[-1]


def suite_of(project: Project, name: str | None) -> Suite:
    suites = {suite.id: suite for suite in project.config.suites}
    if name is not None and name not in suites:
        raise InputError(f"there is no suite {name!r}. {suggestion(name, suites)}")
    return project.config.suites[0] if name is None else suites[name]


def candidates(project: Project, suite: Suite) -> list[Entry]:
    """A router entry is not among them: it was trained on the others' verdicts."""
    config = project.config
    return [each for each in config.entries if not each.router and suite in config.suites_of(each)]


def measure(
    project: Project,
    day: date,
    settings: Suite,
    entries: Sequence[Entry],
    listener: Listener,
    is_checked: bool = True,
) -> Measurements:
    # This suite alone, for bench.toml may have gained another since that night.
    (suite,) = stored_suites(project.warehouse, day, [settings.id]).values()
    require_enough(settings.id, suite.controls, project.config.benchmark.max_withheld)
    answers: dict[tuple[str, str], list[Row]] = defaultdict(list)
    for entry in entries:
        observed = stored_observations(project.warehouse, day, PinnedEntry.of(entry), suite)
        graded = observed[observed["passed"].notna()].sort_values("sample")
        for row in pa.Table.from_pandas(graded[[*GENERATIONS.schema.names, "passed"]]).to_pylist():
            answers[entry.id, row["problem_id"]].append(row)
    if is_checked:
        first = [row for own in answers.values() for row in own[:MOST_CHECKED]]
        _check(project, settings, suite, first, listener)
    problems = [problem for _, problem in sorted(suite.scored.items())]
    samples = {
        entry.id: Samples.of([answers[entry.id, problem.id] for problem in problems])
        for entry in entries
    }
    return Measurements(day, settings.id, [*entries], problems, samples, answers)


def _check(
    project: Project, settings: Suite, suite: ControlledSuite, rows: list[Row], listener: Listener
) -> None:
    """Gives each row `looks_right`. A sandbox starts only if some answer is new."""
    examples = suite_examples(settings, suite.problems.values())
    stops = {entry.id: entry.stop for entry in project.config.entries}
    keys = [
        digest(
            [ROUTER_VERSION, stops[row["entry"]], examples.get(row["problem_id"])]
            + [row[name] for name in ("problem_digest", "form", "text_digest")]
            + [suite.control_rows[row["problem_id"]]["grading_digest"]]
        )
        for row in rows
    ]
    known = project.warehouse.find_dicts(VISIBLE_CHECKS, set(keys))
    outcomes = {key: row["outcome"] for key, row in known.items()}
    if new := {key: row for key, row in zip(keys, rows, strict=True) if key not in known}:
        texts = project.warehouse.find_all_dicts(
            TEXTS, {row["text_digest"] for row in new.values()}
        )
        language, controls, jobs = project.languages[suite.language], suite.controls, {}
        for key, row in new.items():
            problem, text = suite.problems[row["problem_id"]], texts[row["text_digest"]]["text"]
            code = language.program(problem, row["form"], text, stops[row["entry"]])
            if isinstance(code, NoCode):
                outcomes[key] = "no_answer"
            else:
                jobs[key] = Job(problem, code, controls[problem.id].cpu_limit_s)
        with project_grader(project, suite.language) as grader:
            check = VisibleCheck(grader, examples)
            progress = listener.progress(f"visible examples: {settings.id}")
            verdicts = check.grade([*jobs.values()], progress)
        if check.mistaken:
            fault = f"the reference fails examples of {abbreviated(check.mistaken)}"
            listener.warn(f"{settings.examples}: {fault}, so those examples are left out.")
        if lost := [verdict.detail for verdict in verdicts if verdict.passed is None]:
            raise BenchError(f"the examples could not be run: {lost[0]}")
        outcomes |= {key: each.outcome for key, each in zip(jobs, verdicts, strict=True)}
        project.warehouse.add(
            VISIBLE_CHECKS, ({"check_digest": key, "outcome": outcomes[key]} for key in new)
        )
    for key, row in zip(keys, rows, strict=True):
        row["looks_right"] = outcomes[key] == "pass"
