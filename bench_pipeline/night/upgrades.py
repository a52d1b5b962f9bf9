"""An upgrade, of ours or of an agent, can change an entry's identity. Such an entry makes no call
until its owner has chosen between the old identity and the new."""

import json
from collections.abc import Mapping
from datetime import date

from bench_pipeline.board.figures import dollars
from bench_pipeline.config import token_caps
from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import InputError, counted
from bench_pipeline.files.loose_json import text_at
from bench_pipeline.generation.estimates import live_estimate
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.generation.installations import installed_version
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.night.stored_answers import latest_answers, requests_on, unpaid
from bench_pipeline.project import Project
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Warehouse


def require_chosen(
    project: Project,
    warehouse: Warehouse,
    day: date,
    entry: Entry,
    suites: Mapping[str, ControlledSuite],
) -> None:
    """Raises InputError, with the cost and both choices."""
    has_default_cap = entry.provider and not entry.max_tokens
    has_any_version = entry.agent and entry.agent.preset and not entry.agent.version
    if not (has_any_version or (has_default_cap and entry.token_cap != token_caps.USUAL)):
        return
    published = warehouse.drafting()
    history = latest_answers(published, entry)
    last = history[0].config_digest if history else None
    if last == config_digest(entry) or (entry.agent and not history):
        return
    if entry.agent:
        scores = published.rows(SCOREBOARD, history[0].run_date)
        config = next((row.config for row in scores if row.entry == entry.id), None)
        old, new = text_at(json.loads(config or "{}"), "agent", "version"), installed_version(entry)
        before = entry.model_copy(update={"agent": entry.agent.model_copy(update={"version": old})})
        change = f"was answered by version {old} of {entry.agent.preset}, and {new} is installed"
        keep, take = (f'version = "{each}" to [entry.agent]' for each in (old, new))
    else:
        before = entry.model_copy(update={"max_tokens": token_caps.USUAL})
        caps = (token_caps.USUAL, entry.token_cap)
        change = "was run with max_tokens = {}, and its default is now {}".format(*caps)
        keep, take = (f"max_tokens = {each} to it" for each in caps)
    planned, as_before = (requests_on(project, warehouse, day, e, suites) for e in (entry, before))
    n_reused, calls = unpaid(warehouse, Journal(project, entry), planned)
    buys_more = len(calls) > len(unpaid(warehouse, Journal(project, before), as_before).calls)
    # An entry that is asked afresh each night buys no more, and still loses its history.
    if not calls or not (buys_more or config_digest(before) == last):
        return
    estimate = live_estimate(entry, len(planned), n_reused, calls, history)
    cost = (
        "an unknown amount" if estimate.cost_usd is None else f"about {dollars(estimate.cost_usd)}"
    )
    raise InputError(
        f"entry {entry.id!r} {change}. That makes it a new entry, whose "
        f"{counted(len(planned) - n_reused, 'answer')} would cost {cost}. Nothing was sent. "
        f"To keep the old one and its answers, add {keep}. To generate new ones, add {take}."
    )
