"""The stage that gets an entry's answers: from its file, from its model, or by routing."""

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.recorded import recorded_rows, recording_for
from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.failures import note_failure
from bench_pipeline.night.live_answers import Generated, live_answers
from bench_pipeline.night.plan import is_same_entry, planned_entry
from bench_pipeline.night.stage import Check, Listing, Summary
from bench_pipeline.night.stored_answers import note_weights, requests_of
from bench_pipeline.night.submissions import require_admitted
from bench_pipeline.registry.method import with_budgets
from bench_pipeline.tables.generation import (
    FAILURES,
    GENERATIONS,
    NOTICES,
    TEXTS,
    GenerationRow,
    TextRow,
)
from bench_pipeline.tables.routing import ROUTER_CALLS
from bench_pipeline.warehouse import repair

CHECK = Check(
    "model_answered", "A live model gave every answer asked of it. What it gave is graded."
)


def run(night: Night, entry: Entry) -> Summary:
    """One row is an entry's answer to a problem. A model is asked only for what is new."""
    if drafting.is_answered(night, entry.id) and not _is_outdated(night, entry):
        return _summary(Generated(night.rows(GENERATIONS, entry.id), night.rows(NOTICES, entry.id)))
    repair.require_fit_to_spend(night.warehouse, night.warehouse.damage.open_faults)
    if not _is_as_planned(night, entry):
        fix = "Run the night again, with --revise if a later one is published."
        raise BenchError(f"its files have changed since the night of {night.day} began. {fix}")
    require_admitted(night.project, entry)
    return _summary(generate(night, entry))


def _is_outdated(night: Night, entry: Entry) -> bool:
    """Whether replies have been discarded since, or the server has other weights."""
    if entry.is_recorded or entry.router or not _is_as_planned(night, entry):
        return False
    if night.day < max(night.warehouse.chain.latest, default=night.day):
        return False  # it keeps what it published
    note_weights(night, entry)
    answered = {row.request_digest for row in night.rows(GENERATIONS, entry.id)}
    return any(each.digest not in answered for each in requests_of(night, entry))


def _is_as_planned(night: Night, entry: Entry) -> bool:
    return is_same_entry(planned_entry(night.project, entry), night.required_plan().entry(entry.id))


def generate(night: Night, entry: Entry) -> Generated:
    source = _routed if entry.router else _recorded if entry.is_recorded else live_answers
    warehouse, day = night.warehouse, night.day
    with night.project.lock(f"entry-{entry.id}"):  # or two nights at once would both pay
        generated = source(night, entry)
        if generated.fault and not generated.rows:
            _store_notices(night, entry, generated)
            raise BenchError(generated.fault)
        if generated.rows != night.rows(GENERATIONS, entry.id):
            drafting.discard_what_rests_on(night, entry.id)
        _store_notices(night, entry, generated)
        # The entry counts as answered only while it has answers and no failure.
        if generated.fault:
            note_failure(night, entry.id, "generations", generated.fault)
        warehouse.write(GENERATIONS, generated.rows, day, entry.id)
        if not generated.fault:
            warehouse.discard([FAILURES], day, entry.id)
    return generated


def _store_notices(night: Night, entry: Entry, generated: Generated) -> None:
    if generated.notices:
        notices = with_budgets(generated.notices, night.project, entry)
        night.warehouse.write(NOTICES, notices, night.day, entry.id)
    else:
        night.warehouse.discard([NOTICES], night.day, entry.id)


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
