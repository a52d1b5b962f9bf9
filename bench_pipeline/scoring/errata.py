"""What the errata known tonight do to the scores of the nights published before."""

from collections.abc import Iterator
from datetime import date

import pandas as pd

from bench_pipeline.tables.scoring import ErrataEffectRow

_PROBLEM = ["suite", "problem_id"]
_ENTRY = ["run_date", "suite", "entry"]


def errata_effects(
    day: date, errata: pd.DataFrame, problem_scores: pd.DataFrame, scoreboard: pd.DataFrame
) -> Iterator[ErrataEffectRow]:
    """Later verdicts stand in for those on a corrected problem, and a disputed one is left out.

    Each frame is its table, for the nights up to `day`.
    """
    latest = errata[errata["run_date"] == day].sort_values("version")
    latest = latest.drop_duplicates(_PROBLEM, keep="last")[[*_PROBLEM, "version", "kind"]]
    scores = problem_scores[problem_scores["n_samples"] > 0].merge(latest, on=_PROBLEM)
    scores = scores.merge(scoreboard[[*_ENTRY, "config_digest"]], on=_ENTRY)
    scores["score"] = scores["n_passed"] / scores["n_samples"]

    carried = ["run_date", *_PROBLEM, "version"]
    old = scores[scores["run_date"] < day].merge(errata[carried], "left", carried, indicator=True)
    same_entry = [*_PROBLEM, "entry", "config_digest"]
    new = scores.loc[scores["run_date"] == day, [*same_entry, "score"]]
    old = old[old["_merge"] == "left_only"].merge(new, "left", same_entry, suffixes=("", "_new"))
    old = old.merge(scoreboard[[*_ENTRY, "pass_at_1", "n_problems"]], on=_ENTRY)

    for _, own in old.groupby(_ENTRY, sort=False):
        published, corrected = own.iloc[0], own.loc[own["kind"] == "corrected", "score_new"]
        n_disputed, rate = len(own) - len(corrected), None
        if (n_left := published["n_problems"] - n_disputed) and corrected.notna().all():
            change = corrected.sum() - own["score"].sum()
            total = published["pass_at_1"] * published["n_problems"] + change
            rate = min(1.0, max(0.0, float(total / n_left)))
        yield ErrataEffectRow(
            run_date=day,
            suite=published["suite"],
            entry=published["entry"],
            published_date=published["run_date"],
            n_corrected=len(corrected),
            n_disputed=n_disputed,
            published_pass_at_1=float(published["pass_at_1"]),
            corrected_pass_at_1=rate,
        )
