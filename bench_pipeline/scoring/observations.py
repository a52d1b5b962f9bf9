"""A night's answers beside their verdicts, leaving out whatever is out of date."""

from collections.abc import Iterable
from datetime import date

import pandas as pd

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.project import Project
from bench_pipeline.scoring.tally import Tally
from bench_pipeline.verification.nightly import ControlledSuite
from bench_pipeline.warehouse.tables.generation import GENERATIONS
from bench_pipeline.warehouse.tables.verification import VERDICTS

_SAME_ANSWER = ["suite", "problem_id", "sample", "text_digest", "config_digest"]


def observations(
    project: Project, day: date, entry: Entry, name: str, suite: ControlledSuite
) -> pd.DataFrame:
    """A row for each answer to a scored problem. `outcome` is null where it has no valid verdict.

    A failed or partial re-run leaves older files in place, so their digests are checked here.
    """
    warehouse = project.warehouse
    answers = warehouse.read(GENERATIONS, day, entry.id).to_pandas(types_mapper=pd.ArrowDtype)
    columns = [*_SAME_ANSWER, "grading_digest", "outcome", "passed", "flags"]
    verdicts = warehouse.read(VERDICTS, day, entry.id, columns).to_pandas(
        types_mapper=pd.ArrowDtype
    )
    answers = answers[
        (answers["suite"] == name)
        & (answers["config_digest"] == config_digest(entry))
        & answers["problem_digest"].isin([problem.digest for problem in suite.scored.values()])
    ]
    if not entry.is_recorded:
        answers = answers[answers["sample"] < entry.samples]
    gradings = {problem: row["grading_digest"] for problem, row in suite.control_rows.items()}
    current = zip(verdicts["problem_id"], verdicts["grading_digest"], strict=True)
    verdicts = verdicts.loc[[gradings.get(problem) == grading for problem, grading in current]]
    observed: pd.DataFrame = answers.merge(verdicts, how="left", on=_SAME_ANSWER)
    return observed


def tallies(
    problem_ids: Iterable[str], observed: pd.DataFrame, successes: "pd.Series[bool]", planned: int
) -> dict[str, Tally]:
    """Counts of `successes`, where null is unscored. Each problem plans at least `planned`."""
    counts = {name: Tally() for name in problem_ids}
    for name, success in zip(observed["problem_id"].tolist(), successes.tolist(), strict=True):
        counts[name].add(None if pd.isna(success) else success)
    for tally in counts.values():
        tally.planned = max(tally.planned, planned)
    return counts
