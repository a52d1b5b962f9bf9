"""A night's scores as rows of `model_scoreboard`, the table that Vox's router reads."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, date, datetime, time

from bench_pipeline.warehouse.store import Row

_WINDOW_DAYS = 7


def model_scoreboard(scores: Sequence[Row], day: date) -> list[Row]:
    """From rows of `scoreboard`. Vox counts calls as independent, so a problem is one call."""
    complete = [row for row in scores if row["status"] == "complete" and row["harness"] != "router"]
    sharing = Counter(map(_key, complete))
    rows = []
    for row in complete:
        model, category, tag = _key(row)
        n_problems, cost = row["n_problems"], row["cost_usd"]
        is_shared = sharing[model, category, tag] > 1
        rows.append(
            {
                "model_id": model,
                "task_category": category,
                "strength_tag": f"{tag}/{row['entry']}/{row['suite']}" if is_shared else tag,
                "window_days": _WINDOW_DAYS,
                "n_calls": n_problems,
                "success_rate": row["pass_at_1"],
                "p50_latency_ms": _milliseconds(row["latency_p50_s"]),
                "p99_latency_ms": _milliseconds(row["latency_p99_s"]),
                "cost_per_success_usd": row["cost_per_solved_usd"],
                "quality_score": row["pass_at_1"],
                "updated_at_ms": _milliseconds(datetime.combine(day, time(), UTC).timestamp()),
                "success_count": round(row["pass_at_1"] * n_problems),
                "cumulative_cost_usd": cost and cost / row["n_samples"] * n_problems,
            }
        )
    return rows


def as_vox_stores(row: Row) -> Row:
    """Vox refuses a null total. Its own runner marks an unknown cost in the other column alone."""
    return row | {"cumulative_cost_usd": row["cumulative_cost_usd"] or 0.0}


def _key(row: Row) -> tuple[str, str, str]:
    return row["model"], f"{row['language']}-codegen", row["harness"]


def _milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1000)
