"""A night's scoring, site and database on top of a year of nights.

    python benchmarks/year_of_nights.py build FOLDER     # several minutes and gigabytes
    python benchmarks/year_of_nights.py measure FOLDER   # adds the next night, and times it

The answers and verdicts are made up, and seeded. Each entry gives new answers every 30 nights and
reuses them in between. One problem is corrected on the measured night. query_speed.py times SQL on
the same folder.
"""

import io
import resource
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

sys.path.insert(0, str(Path(__file__).parents[1]))

from bench_pipeline.corpus.problems import Problem, PythonTests
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.work import text_row
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import PUBLISH
from bench_pipeline.night.planning import check_warehouse
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.night.stages.snapshot import fix_plan
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.warehouse import layout
from bench_pipeline.warehouse.database import database_path, query, rebuild
from bench_pipeline.warehouse.drafts import Draft
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline.warehouse.publication import publish
from bench_pipeline.warehouse.store import Warehouse
from bench_pipeline_tests.support.boards import write_cells
from bench_pipeline_tests.support.projects import publish_draft

NIGHTS, ENTRIES, PROBLEMS, SAMPLES, FRESH_EVERY = 365, 20, 500, 5, 30
START = date(2025, 1, 1)
PLATFORM = Platform("local", digest("image"), "Python 3.11", "linux", "x86_64").columns()
HEADER = f"""
[benchmark]
name = "A year of nights"
start_date = {START}
k = [1, 5]
window = [{{ id = "last-180-days", days = 180 }}, {{ id = "last-7-nights", nights = 7 }}]

[[suite]]
id = "year"
path = "unused"
"""
ENTRY = """
[[entry]]
id = "model-{0:02}"
model = "model-{0}"
provider = "openai-compatible"
base_url = "http://127.0.0.1:8080/v1"
samples = {1}
training_cutoff = {2}
"""


def write_corpus(project: Project, day: date) -> list[Problem]:
    problems = [
        Problem(
            id=f"problem-{n:03}",
            language="python",
            entry_point="solve",
            statement=f"Problem {n}. " + "Step the generator, and return its state. " * 10,
            group=f"family-{n // 4}" if n < PROBLEMS // 5 else None,
            tests=PythonTests(source=f"def check(candidate): assert candidate({n})"),
            added_at=START + timedelta(365 - 2 * n),
            difficulty=("easy", "medium", "hard")[n % 3],
            split="held_out" if n % 5 == 4 else "train",
        )
        for n in range(PROBLEMS)
    ]
    fix_plan(Night(project, day), {"year": problems}, {})
    controls = [
        {"suite": "year", "problem_id": each.id, "status": "ok", "is_scored": True}
        | {"cpu_limit_s": 3, "problem_digest": each.digest, "grading_digest": digest(each.digest)}
        | PLATFORM
        for each in problems
    ]
    write_cells(open_warehouse(project), "controls", controls, day)
    return problems


def write_answers(project: Project, day: date) -> None:
    problems, chance = write_corpus(project, day), np.random.default_rng(day.toordinal())
    ease = np.random.default_rng(0).normal(0, 1.5, PROBLEMS)
    warehouse = open_warehouse(project)
    for level, entry in enumerate(project.config.entries):
        generations, verdicts, calls, texts, pinned = [], [], [], set(), config_digest(entry)
        for problem, odds in zip(problems, np.exp(ease + level / 6 - 1.5), strict=True):
            for sample in range(SAMPLES):
                request = text_digest(f"{day} {entry.id} {problem.id} {sample}")
                prompt = f"Write a Python function. {problem.statement}"
                code = f"def solve(n):  # {request}\n" + "    n = (n * 31 + 7) % 1009\n" * 12
                text = f"Here is the function.\n\n```python\n{code}```\n"
                passed = bool(chance.random() < odds / (1 + odds))
                texts |= {prompt, text, code}
                key = {"suite": "year", "problem_id": problem.id, "sample": sample}
                key |= {"text_digest": text_digest(text), "config_digest": pinned}
                tokens = int(chance.integers(50, 900))
                generations.append(
                    key
                    | {"form": "response", "request_digest": request, "generated_on": day}
                    | {"problem_digest": problem.digest, "input_tokens": 300}
                    | {"output_tokens": tokens, "latency_s": tokens / 80}
                    | {"prompt_digest": text_digest(prompt)}
                    | {"cost_usd": tokens * 1e-7 * (1 + level) * (1 + level * 7 % 5)}
                )
                calls.append(generations[-1] | {"call": len(calls), "status": "ok"})
                verdicts.append(
                    key
                    | {"outcome": "pass" if passed else "wrong_answer", "passed": passed}
                    | {
                        "detail": "" if passed else f"solve({tokens}) gave 0",
                        "log": "",
                        "flags": [],
                    }
                    | {"grading_digest": digest(problem.digest), "code_digest": text_digest(code)}
                    | PLATFORM
                )
        warehouse.add(TEXTS, map(text_row, texts))
        write_cells(warehouse, "ledger", calls, day, entry.id)
        write_cells(warehouse, "generations", generations, day, entry.id)
        write_cells(warehouse, "verdicts", verdicts, day, entry.id)


def repeated(warehouse: Warehouse, source: date, day: date, names: set[str] | None = None) -> Draft:
    """A published night's plan and tables, under another date."""
    root, revision, parts = warehouse.root, warehouse.current(source), {}
    for part, file in revision.parts.items():
        if names is None or layout.table_of(part) in names:
            table, content = pq.read_table(root / file.path), io.BytesIO()
            dated = table.set_column(0, table.field(0), pa.repeat(day, len(table)))
            pq.write_table(dated, content, compression="zstd")
            parts[part] = layout.record(root, part, day, content.getvalue())
    plan = layout.record(root, layout.PLANS, day, (root / revision.plan.path).read_bytes())
    return Draft(run_date=day, revision=1, reason=None, plan=plan, parts=parts)


def build(folder: Path) -> None:
    folder.mkdir(parents=True)
    entries = (ENTRY.format(n, SAMPLES, START - timedelta(20 * n)) for n in range(ENTRIES))
    (folder / "bench.toml").write_text(HEADER + "".join(entries))
    project = Project.load(folder)
    days = [START + timedelta(n) for n in range(NIGHTS - 1)]
    for first in range(0, len(days), FRESH_EVERY):
        write_answers(project, days[first])
        publish_draft(Night(project, days[first]))
        warehouse = open_warehouse(project)
        for day in days[first + 1 : first + FRESH_EVERY]:
            publish(warehouse, repeated(warehouse, days[first], day), None)
    check_warehouse(Night(project, days[-1]))  # as last night would have
    timed("the site from nothing", partial(write_site, Night(project, days[-1])))
    timed("the database from nothing", partial(rebuild, open_warehouse(project)))


def measure(folder: Path) -> None:
    project = Project.load(folder)
    warehouse, day = open_warehouse(project), START + timedelta(NIGHTS - 1)
    inputs = {"problems", "controls", "generations", "verdicts"}
    repeated(warehouse, day - timedelta(1), day, inputs).save(warehouse.root)
    erratum = {"problem_id": "problem-000", "version": 2, "kind": "corrected", "noted_on": day}
    write_cells(warehouse, "errata", [erratum | {"suite": "year", "reason": "A slip."}], day)
    night = Night(project, day)
    stages = [each for each in PUBLISH.stages if each.name not in ("findings", "router")]
    seconds = [timed("checking the files", partial(check_warehouse, night))]
    seconds += [timed(stage.name, partial(stage.run, night)) for stage in stages]
    size = database_path(warehouse).stat().st_size / 1e9
    print(f"the night: {sum(seconds):.1f} s; bench.duckdb: {size:.2f} GB")
    print(f"verdicts: {query(warehouse, 'SELECT count(*) FROM verdicts')[1][0][0]:,}")


def timed(name: str, work: Callable[[], object]) -> float:
    started, used = time.perf_counter(), time.process_time()
    work()
    seconds, cpu_s = time.perf_counter() - started, time.process_time() - used
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    print(f"{name:32}{seconds:7.2f} s {cpu_s:7.2f} CPU s   peak so far {peak:.2f} GB", flush=True)
    return seconds


if __name__ == "__main__":
    {"build": build, "measure": measure}[sys.argv[1]](Path(sys.argv[2]))
