"""Results made up for tests of scoring and of the site, with no sandbox in the way."""

import random
from dataclasses import fields, replace
from datetime import date, timedelta

import numpy as np

from bench_pipeline.board.board import Board, HistoryRow, ScoredRow, SuiteRow
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.config.benchmark import Method
from bench_pipeline.corpus.problems import Problem, PythonTests
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.snapshot import fix_plan
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.scoring.overall import overall
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.results import EntryResults, ProblemFacts, Results, groups_of
from bench_pipeline.scoring.windows import Window
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.tables.scoring import USAGE
from bench_pipeline_tests.support.projects import publish_draft, row_of

DAY = date(2026, 5, 3)
JANUARY = date(2026, 1, 1)
_PLATFORM = Platform("local", None, "Python 3.11", "linux", "x86_64").columns()
_OUTCOMES = {"1": "pass", "0": "wrong_answer", "c": "compile_error", "!": "infra_error"}


def results_of(passes, samples=1, cutoffs=None, facts=None):
    """`passes` is each entry's passes on each problem; the nth was added n days into January."""
    n = len(next(iter(passes.values())))
    problems = [
        ProblemFacts(f"p{index:03}", JANUARY + timedelta(index), **(facts or {}).get(index, {}))
        for index in range(n)
    ]
    counts = np.broadcast_to(samples, (len(passes), n))
    usage = dict.fromkeys(USAGE, np.full(n, np.nan))
    entries = []
    for (name, own), planned in zip(passes.items(), counts, strict=True):
        passed = np.array(own, dtype=float)
        is_given = ~np.isnan(passed)
        planned, graded = np.where(is_given, planned, 1), np.where(is_given, planned, 0)
        cutoff = (cutoffs or {}).get(name)
        counted = planned, graded, np.nan_to_num(passed)
        entries.append(EntryResults(name, cutoff, *counted, usage, groups=groups_of(problems)))
    return Results(problems, entries)


def large_board(n_entries, n_problems=120, suites=("python", "rust", "go"), n_nights=90):
    """A night's board and its public problems, with no warehouse. Scores rise with cost."""
    rng, method = np.random.default_rng(0), Method()
    names = [f"vendor-{n % 17}-coder-{n}b-instruct" for n in range(n_entries)]
    skills, hardness = rng.normal(size=n_entries), rng.normal(size=n_problems)
    costs = dict(zip(names, np.exp(skills + rng.normal(size=n_entries)) / 500, strict=True))
    facts = {
        n: {"slices": [f"difficulty={'hard' if h > 0 else 'easy'}"]} for n, h in enumerate(hardness)
    }
    found, rankings, history = [], [], []
    for at, suite in enumerate(suites):
        chances = 1 / (1 + np.exp(1.5 * hardness - skills[:, None] + at / 3))
        results = results_of(dict(zip(names, rng.binomial(1, chances), strict=True)), facts=facts)
        entries = [
            replace(
                each, usage=each.usage | {"cost_usd": costs[each.id] * (1 + rng.random(n_problems))}
            )
            for each in results.entries
        ]
        found.append(replace(results, entries=entries, suite=suite, run_date=DAY))
        rankings.append(rank_window(found[-1], Window("all"), method))
    rows = [
        ScoredRow(
            **dict.fromkeys(each.name for each in fields(ScoredRow))
            | vars(row)
            | {"model": row.entry, "harness": "one-shot", "answered_from": DAY, "answered_to": DAY}
            | {f"pass_at_k{end}": {} for end in ("", "_ci_low", "_ci_high")}
        )
        for ranking in rankings
        for row in ranking.rows
    ]
    for ago in reversed(range(n_nights)):
        for row in rankings[0].rows:
            shrunk = 1 - (ago / 900 + abs(rng.normal(0, 0.012)) if ago else 0)
            rates = {
                name: shrunk * getattr(row, name) for name in ("pass_at_1", "ci_low", "ci_high")
            }
            history.append(
                HistoryRow(
                    **{"run_date": DAY - timedelta(ago), "suite": row.suite, "entry": row.entry},
                    **{"config_digest": "", "answers_digest": None, "status": "complete"},
                    **{"n_problems": n_problems, "corrected_pass_at_1": None, **rates},
                )
            )
    windows = [each.window for each in rankings]
    board = Board(
        name="Large",
        run_date=DAY,
        suites=[
            SuiteRow(
                suite=each,
                language=each,
                graded_with="a sandbox",
                n_problems=n_problems,
                caveats=[],
                background=[],
                is_patched=False,
            )
            for each in suites
        ],
        windows=windows,
        rows=rows,
        comparisons=[pair for each in rankings for pair in each.comparisons],
        contamination=[],
        history=history,
        overall=overall(found, windows, rows).rows,
    )
    return board, [*map(PublicProblems, found)]


def made_up_project(folder, entries, benchmark="", suites=("tiny",)):
    """`entries` is each live entry's extra TOML. Nothing is ever asked of their server."""
    text = f'[benchmark]\nname = "Test"\nstart_date = 2026-01-01\n{benchmark}\n'
    text += "".join(f'[[suite]]\nid = "{name}"\npath = "unused"\n' for name in suites)
    for name, extra in entries.items():
        source = (
            ""
            if "answers" in extra
            else 'provider = "openai-compatible"\nbase_url = "http://127.0.0.1:9/v1"\n'
        )
        model = "" if "model =" in extra else f'model = "m-{name}"\n'
        text += f'[[entry]]\nid = "{name}"\n{model}{source}{extra}\n'
    (folder / "bench.toml").write_text(text)
    return Project.load(folder)


def write_night(project, answers, day=DAY, problems=None, batch="", **tables):
    """`answers` is each entry's outcomes: a word for each problem, and a letter for each sample.

    `problems` changes columns of `problems` and `controls`, by index. Nights of one `batch` share
    their answers. Each further keyword is a table's rows. Returns the leaderboard.
    """
    published, changes = Night(project, day, revise="It was made up again."), problems or {}
    night = published.drafting()
    warehouse = night.warehouse
    words = {name: text.split() for name, text in answers.items()}
    n = max(map(len, words.values()))
    suites = {
        suite.id: [_problem(index, suite.id, changes.get(index, {})) for index in range(n)]
        for suite in project.config.suites
    }
    warehouse.edit_draft(day, lambda draft: {"parts": {}})
    fix_plan(published, suites, {})
    base = {"status": "ok", "is_scored": True, "cpu_limit_s": 3.0} | _PLATFORM
    listed = [
        row.cells()
        | base
        | {"grading_digest": digest(row.problem_digest)}
        | changes.get(int(row.problem_id[1:]), {})
        for row in night.rows(TABLES["problems"])
    ]
    for name in ("problems", "controls"):
        write_cells(warehouse, name, listed, day)
    for level, (name, own) in enumerate(words.items(), start=1):
        rows = [
            _answer(row, name, sample, letter, batch, level, project.entry(name))
            for row in listed
            for sample, letter in enumerate(own[int(row["problem_id"][1:])].strip("-"))
        ]
        warehouse.add(TABLES["texts"], [row_of(TABLES["texts"], **row) for row in rows])
        for table in ("generations", "verdicts"):
            write_cells(warehouse, table, rows, day, name)
    for name, rows in tables.items():
        for entry in (
            {row.get("entry") for row in rows} if TABLES[name].stored_by == "entry" else [None]
        ):
            own = [row for row in rows if entry in (None, row.get("entry"))]
            write_cells(warehouse, name, own, day, entry)
    publish_draft(published)
    return {(row.window_id, row.entry): row for row in published.rows(TABLES["leaderboard"])}


def _problem(index, suite, changes):
    return Problem(
        id=f"p{index:02}",
        language="rust" if "rust" in suite else "python",
        entry_point="f",
        title=f"Title {changes.get('mark', index)}",
        statement=f"Statement {changes.get('mark', index)}",
        tests=PythonTests(source=f"# {changes.get('mark', index)}"),
        added_at=JANUARY + timedelta(index),
    )


def _answer(problem, name, sample, letter, batch, level, entry):
    mark = problem.get("mark", problem["problem_id"])
    text = f"def f():\n    return '<b>{name} {mark} {batch}</b>'\n"
    return problem | {
        "sample": sample,
        "text": text,
        "text_digest": text_digest(text),
        "config_digest": config_digest(entry),
        "request_digest": None
        if entry.is_recorded
        else digest([name, problem["problem_id"], sample, batch]),
        "outcome": _OUTCOMES[letter],
        "passed": None if letter == "!" else letter == "1",
        "detail": "" if letter == "1" else f"Detail {mark}",
        "log": f"Log {mark}",
        "flags": [{"kind": "lookup_table", "evidence": f"Evidence {mark}"}] * ("mark" in problem),
        "cost_usd": 0.001 * level**2 * (1 + int(problem["problem_id"][1:]) % 3),
        "output_tokens": 100 * level,
        **(_stated(f"{name}{mark}{sample}", letter) if entry.confidence else {}),
    }


def _stated(key, letter):
    noise = random.Random(key)
    confidence = round(noise.betavariate(*((4, 1.5) if letter == "1" else (2, 2))), 2)
    return {"confidence": confidence, "latency_s": noise.random(), "input_tokens": 20}


def write_cells(warehouse, name, rows, day, entry=None):
    key = {"run_date": day, **({"entry": entry} if entry else {})}
    warehouse.write(TABLES[name], [row_of(TABLES[name], **row | key) for row in rows], day, entry)
