"""What the errata known tonight do to the scores of the nights published before."""

from collections import defaultdict
from datetime import date

from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.corpus import ERRATA
from bench_pipeline.warehouse.tables.scoring import PROBLEM_SCORES, SCOREBOARD


def errata_effects(warehouse: Warehouse, day: date) -> list[Row]:
    """Later verdicts stand in for those on a corrected problem, and a disputed one is left out."""
    if not (latest := _latest_errata(warehouse, day)):
        return []
    nights = [night for night in warehouse.dates(SCOREBOARD) if night < day]
    ids = {problem_id for _, problem_id in latest}
    graded: dict[tuple[date, str, str], dict[str, float]] = defaultdict(dict)
    for row in warehouse.nights(PROBLEM_SCORES, [*nights, day], problem_id=ids):
        if row["n_samples"]:
            score = row["n_passed"] / row["n_samples"]
            graded[row["run_date"], row["suite"], row["entry"]][row["problem_id"]] = score
    carried = {
        (row["run_date"], row["suite"], row["problem_id"], row["version"])
        for row in warehouse.nights(ERRATA, nights)
    }
    configs = {
        (r["suite"], r["entry"]): r["config_digest"] for r in warehouse.rows(SCOREBOARD, day)
    }
    effects = []
    for score in warehouse.nights(SCOREBOARD, nights):
        night, suite, entry = score["run_date"], score["suite"], score["entry"]
        old = graded[night, suite, entry]
        kinds = {
            name: erratum["kind"]
            for name in old
            if (erratum := latest.get((suite, name)))
            and (night, suite, name, erratum["version"]) not in carried
        }
        if kinds:
            is_same_entry = configs.get((suite, entry)) == score["config_digest"]
            new = graded[day, suite, entry] if is_same_entry else {}
            key = {"suite": suite, "entry": entry, "published_date": night}
            effects.append(key | _effect(score, kinds, old, new))
    return effects


def _latest_errata(warehouse: Warehouse, day: date) -> dict[tuple[str, str], Row]:
    in_order = sorted(warehouse.rows(ERRATA, day), key=lambda row: row["version"])
    return {(row["suite"], row["problem_id"]): row for row in in_order}


def _effect(score: Row, kinds: dict[str, str], old: dict[str, float], new: dict[str, float]) -> Row:
    corrected = [name for name, kind in kinds.items() if kind == "corrected"]
    n_disputed = len(kinds) - len(corrected)
    effect = {
        "n_corrected": len(corrected),
        "n_disputed": n_disputed,
        "published_pass_at_1": score["pass_at_1"],
    }
    if (n_left := score["n_problems"] - n_disputed) and all(name in new for name in corrected):
        change = sum(new[name] for name in corrected) - sum(old[name] for name in kinds)
        total = score["pass_at_1"] * score["n_problems"] + change
        effect["corrected_pass_at_1"] = min(1.0, max(0.0, total / n_left))
    return effect
