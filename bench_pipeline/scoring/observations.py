"""A night's answers beside their verdicts, leaving out whatever is out of date."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple, Self

import pandas as pd

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.project import Project
from bench_pipeline.scoring.tally import Tally
from bench_pipeline.verification.nightly import ControlledSuite
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.generation import GENERATIONS
from bench_pipeline.warehouse.tables.scoring import USAGE
from bench_pipeline.warehouse.tables.verification import VERDICTS

_SAME_ANSWER = ["suite", "problem_id", "sample", "text_digest", "config_digest"]


class Pinned(NamedTuple):
    """What decides which stored answers are an entry's."""

    id: str
    config_digest: str
    samples: int
    is_recorded: bool

    @classmethod
    def of(cls, entry: Entry) -> Self:
        return cls(entry.id, config_digest(entry), entry.samples, entry.is_recorded)

    @classmethod
    def as_scored(cls, score: Row) -> Self:
        """From a row of `scoreboard`, whatever bench.toml says by now."""
        is_recorded = score["harness"] == "recorded"
        return cls(score["entry"], score["config_digest"], score["samples"] or 1, is_recorded)


def observations(
    project: Project, day: date, entry: Entry, name: str, suite: ControlledSuite
) -> pd.DataFrame:
    return stored_observations(project.warehouse, day, Pinned.of(entry), name, suite)


def stored_observations(
    warehouse: Warehouse, day: date, entry: Pinned, name: str, suite: ControlledSuite
) -> pd.DataFrame:
    """A row for each answer to a scored problem. `outcome` is null where it has no valid verdict.

    A failed or partial re-run leaves older files in place, so their digests are checked here.
    """
    answers = warehouse.read(GENERATIONS, day, entry.id).to_pandas(types_mapper=pd.ArrowDtype)
    columns = [*_SAME_ANSWER, "grading_digest", "outcome", "passed", "flags"]
    verdicts = warehouse.read(VERDICTS, day, entry.id, columns).to_pandas(
        types_mapper=pd.ArrowDtype
    )
    answers = answers[
        (answers["suite"] == name)
        & (answers["config_digest"] == entry.config_digest)
        & answers["problem_digest"].isin([problem.digest for problem in suite.scored.values()])
    ]
    if not entry.is_recorded:
        answers = answers[answers["sample"] < entry.samples]
    gradings = {problem: row["grading_digest"] for problem, row in suite.control_rows.items()}
    current = zip(verdicts["problem_id"].tolist(), verdicts["grading_digest"].tolist(), strict=True)
    verdicts = verdicts.loc[[gradings.get(problem) == grading for problem, grading in current]]
    observed: pd.DataFrame = answers.merge(verdicts, how="left", on=_SAME_ANSWER)
    return observed


def pooled_observations(
    warehouse: Warehouse, nights: Sequence[date], entry: Pinned, name: str, suite: ControlledSuite
) -> pd.DataFrame:
    """The distinct answers of several nights that hold for the last night's problems and tests."""
    *earlier, last = (stored_observations(warehouse, each, entry, name, suite) for each in nights)
    if entry.is_recorded:  # another file of answers is another variant
        files = last["answers_digest"].fillna("").unique()
        earlier = [each[each["answers_digest"].fillna("").isin(["", *files])] for each in earlier]
    pooled = pd.concat([*(each[each["passed"].notna()] for each in earlier), last])
    identity = ["text_digest", "sample"] if entry.is_recorded else ["request_digest"]
    # Of an answer's showings, the latest that has a verdict is kept.
    in_order = pd.concat([pooled[pooled["passed"].isna()], pooled[pooled["passed"].notna()]])
    return in_order.drop_duplicates(["problem_id", *identity], keep="last", ignore_index=True)


def problem_scores(problem_ids: Iterable[str], observed: pd.DataFrame, planned: int) -> list[Row]:
    """Rows of `problem_scores`, less the night, the suite and the entry."""
    graded = observed[observed["passed"].notna()]
    usage = graded[[*USAGE]].astype(float).groupby(graded["problem_id"].to_numpy())
    means = usage.mean().where(usage.count().eq(usage.size(), axis=0)).to_dict("index")
    return [
        {"problem_id": name, "n_planned": tally.planned}
        | {"n_samples": tally.scored, "n_passed": tally.passed}
        | {f"mean_{use}": mean for use, mean in means.get(name, {}).items() if not pd.isna(mean)}
        for name, tally in tallies(problem_ids, observed, observed["passed"], planned).items()
    ]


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
