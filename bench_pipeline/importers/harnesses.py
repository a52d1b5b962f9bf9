"""The results that EvalPlus and LiveCodeBench write, as rows of a table."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bench_pipeline.generation.answer_files import evalplus_samples
from bench_pipeline.importers.rows import chosen_metric
from bench_pipeline.importers.tables import Records


def evalplus_results(
    path: Path, whole: Mapping[str, Any], entry: str, metric: str | None
) -> Records:
    """An answer passes the plus tests only if it passes the base tests too."""
    samples = [*evalplus_samples(whole)]
    kinds = ["base", "plus"] if any(each.get("plus_status") for each in samples) else ["base"]
    needed = kinds[: kinds.index(chosen_metric(path, kinds, metric or kinds[-1])) + 1]
    for each in samples:
        passed = all(each[f"{kind}_status"] == "pass" for kind in needed)
        yield 1, {"entry": entry, "problem_id": each["task_id"], "passed": passed}


def livecodebench_results(records: Records, entry: str) -> Records:
    for line, record in records:
        own = {"entry": entry, "problem_id": record["question_id"]}
        own |= {name: record.get(name) for name in ("platform", "difficulty")}
        for passed in record["graded_list"]:
            yield line, own | {"added_at": record.get("contest_date"), "passed": passed}
