"""A night's scores as rows of `model_scoreboard`, the table that Vox's router reads."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, time

from bench_pipeline.tables.routing import ModelScoreboardRow
from bench_pipeline.tables.scoring import ScoreboardRow

_WINDOW_DAYS = 7


def model_scoreboard(scores: Sequence[ScoreboardRow], day: date) -> Iterator[ModelScoreboardRow]:
    """Vox counts calls as independent, so a problem is one call."""
    complete = [row for row in scores if row.status == "complete" and row.harness != "router"]
    sharing = Counter(map(_key, complete))
    for row in complete:
        assert row.pass_at_1 is not None
        model, category, tag = key = _key(row)
        yield ModelScoreboardRow(
            run_date=day,
            model_id=model,
            task_category=category,
            strength_tag=f"{tag}/{row.entry}/{row.suite}" if sharing[key] > 1 else tag,
            window_days=_WINDOW_DAYS,
            n_calls=row.n_problems,
            success_rate=row.pass_at_1,
            p50_latency_ms=_milliseconds(row.latency_p50_s),
            p99_latency_ms=_milliseconds(row.latency_p99_s),
            cost_per_success_usd=row.cost_per_solved_usd,
            quality_score=row.pass_at_1,
            updated_at_ms=round(datetime.combine(day, time(), UTC).timestamp() * 1000),
            success_count=round(row.pass_at_1 * row.n_problems),
            cumulative_cost_usd=row.cost_usd and row.cost_usd / row.n_samples * row.n_problems,
        )


def vox_json(rows: Sequence[ModelScoreboardRow]) -> str:
    """Vox refuses a null total, and would take 0 for free, so such a row is left out."""
    priced = [row for row in rows if row.cumulative_cost_usd is not None]
    undated = [{k: v for k, v in row.cells().items() if k != "run_date"} for row in priced]
    return json.dumps(undated, indent=2) + "\n"


def omissions(rows: Sequence[ModelScoreboardRow]) -> str:
    """What `vox_json` leaves out, in words. Empty if nothing."""
    if not (models := sorted({row.model_id for row in rows if row.cumulative_cost_usd is None})):
        return ""
    return f"model_scoreboard.json, for Vox, leaves out rows of unknown cost: {', '.join(models)}."


def _key(row: ScoreboardRow) -> tuple[str, str, str]:
    return row.model, f"{row.language}-codegen", row.harness


def _milliseconds(seconds: float | None) -> int | None:
    return None if seconds is None else round(seconds * 1000)
