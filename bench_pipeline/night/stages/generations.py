"""The stage that gets an entry's answers: from its file, from its model, or by routing."""

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.recorded import recorded_rows, recording_for
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import note_failure
from bench_pipeline.night.live_answers import Generated, live_answers
from bench_pipeline.night.stage import Check, Listing, Summary
from bench_pipeline.night.submissions import require_admitted
from bench_pipeline.tables.generation import (
    FAILURES,
    GENERATIONS,
    NOTICES,
    TEXTS,
    GenerationRow,
    TextRow,
)
from bench_pipeline.tables.routing import ROUTER_CALLS

CHECK = Check(
    "model_answered", "A live model gave every answer asked of it. What it gave is graded."
)


def run(night: Night, entry: Entry) -> Summary:
    """One row is an entry's answer to a problem. A model is asked only for what is new."""
    require_admitted(night.project, entry)
    return _summary(generate(night, entry))


def generate(night: Night, entry: Entry) -> Generated:
    source = _routed if entry.router else _recorded if entry.is_recorded else live_answers
    warehouse, day = night.warehouse, night.day
    with night.project.lock(f"entry-{entry.id}"):  # or two nights at once would both pay
        warehouse.remove(FAILURES, day, entry.id)
        generated = source(night, entry)
        if generated.notices:
            warehouse.write(NOTICES, generated.notices, day, entry.id)
        else:
            warehouse.remove(NOTICES, day, entry.id)
        if generated.fault and not generated.rows:
            raise BenchError(generated.fault)
        warehouse.write(GENERATIONS, generated.rows, day, entry.id)
        if generated.fault:
            note_failure(night, entry.id, "generations", generated.fault)
    return generated


def _recorded(night: Night, entry: Entry) -> Generated:
    rows: list[GenerationRow] = []
    warnings = []
    for settings in night.project.config.suites_of(entry):
        suite = night.suites[settings.id]
        recording = recording_for(night.project, entry, settings, suite.problems.values())
        answers = [*recorded_rows(night.day, entry, suite, recording)]
        texts = [TextRow(text_digest=row.text_digest, text=text) for row, text in answers]
        night.warehouse.add(TEXTS, texts)
        rows += [row for row, _ in answers]
        warnings += recording.warnings()
    for warning in warnings:
        night.listener.warn(warning)
    return Generated(rows)


def _routed(night: Night, entry: Entry) -> Generated:
    from bench_pipeline.night.routed_answers import routed_answers  # slow to import

    routed = routed_answers(night, entry)
    night.warehouse.write(ROUTER_CALLS, routed.router_calls, night.day, entry.id)
    return Generated(routed.generations, routed.notices)


def _summary(generated: Generated) -> Summary:
    rows = generated.rows
    facts: dict[str, float | Listing] = {
        "answers": len(rows),
        "new replies": generated.n_new,
        "calls": generated.n_calls,
        "notices": [{"kind": row.kind, "message": row.message} for row in generated.notices],
    }
    for column in ("input_tokens", "output_tokens", "cost_usd"):
        if None not in (values := [getattr(row, column) for row in rows]):
            facts[column] = sum(values)
    return Summary(facts, generated.fault)
