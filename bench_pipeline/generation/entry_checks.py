"""What must be true of a live entry before a cent is spent on it."""

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import InputError
from bench_pipeline.generation.agents.command import check_agent
from bench_pipeline.generation.keys import require_keys
from bench_pipeline.generation.spend.prices import Prices
from bench_pipeline.project import Project


def check_entry(project: Project, entry: Entry) -> None:
    """Raises BenchError. Nothing is sent anywhere."""
    if entry.is_recorded or entry.router:
        return
    require_keys(entry)
    _require_price(project, entry)
    if entry.agent:
        check_agent(project, entry)
    else:
        _require_settings_sent(project, entry)


def _require_price(project: Project, entry: Entry) -> None:
    has_own = entry.budget_usd is not None
    if not has_own and project.config.budget.night_usd is None:
        return
    if Prices(entry).most(0) is None:
        fix = (
            "Set `max_cost_usd` under [entry.agent], and pass it to the agent."
            if entry.agent
            else "Add prices = { input_usd_per_mtok = 0, output_usd_per_mtok = 0 }, with what "
            "a million tokens cost."
        )
        budget = "its budget" if has_own else "the night's budget"
        fault = f"the price of entry {entry.id!r} is unknown, so {budget} cannot be kept. {fix}"
        raise _at(project, entry, "budget_usd", fault)


def _require_settings_sent(project: Project, entry: Entry) -> None:
    if entry.provider == "openai-compatible" and not entry.extra_body:
        return  # every setting is sent as it is, and the client takes seconds to import
    from bench_pipeline.generation.providers.dry_run import dropped_settings, lacks_room_to_think

    if dropped := dropped_settings(entry):
        names = " and ".join(f"`{name}`" for name in dropped)
        fault = f"{names} would not be sent to {entry.model} on {entry.provider}"
        fix = "Remove it, so that the published settings are the real ones."
        raise _at(project, entry, dropped[0], f"entry {entry.id!r}: {fault}. {fix}")
    if lacks_room_to_think(entry):
        fault = "`max_tokens` leaves no room for that `reasoning_effort`. Raise it."
        raise _at(project, entry, "reasoning_effort", f"entry {entry.id!r}: {fault}")


def _at(project: Project, entry: Entry, key: str, message: str) -> InputError:
    position = [each.id for each in project.config.entries].index(entry.id)
    return project.setting_error(message, "entry", position, key)
