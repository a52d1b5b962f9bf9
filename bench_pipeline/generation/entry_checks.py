"""What must be true of a live entry before a cent is spent on it."""

from importlib.util import find_spec

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import InputError
from bench_pipeline.generation.agents.command import check_agent
from bench_pipeline.generation.installations import installed_version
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


def check_what_answers(project: Project, entry: Entry) -> None:
    """Raises BenchError if the program or the server is not as the entry will be published. Stored
    answers are reused without either."""
    from bench_pipeline.generation.providers.own_servers import ignores_effort, is_own_server

    agent = entry.agent
    if agent and agent.preset and agent.version not in (None, found := installed_version(entry)):
        fault = f"it requires version {agent.version} of {agent.preset}, but {found} is installed"
        fix = "Install that version, or change `version`, which regenerates every answer."
        raise _at(project, entry, "agent", f"entry {entry.id!r}: {fault}. {fix}")
    if entry.reasoning_effort and is_own_server(entry) and ignores_effort(entry):
        fault = "`reasoning_effort` changes nothing in the prompt that this server makes"
        fix = "Remove it, or give the template's own option in extra_body.chat_template_kwargs."
        raise _at(project, entry, "reasoning_effort", f"entry {entry.id!r}: {fault}. {fix}")


def _require_price(project: Project, entry: Entry) -> None:
    has_own = entry.budget_usd is not None
    if not has_own and project.config.budget.night_usd is None:
        return
    if Prices(entry).most(0) is None:
        fix = (
            "Set `max_cost_usd` under [entry.agent]."
            if entry.agent
            else "Add prices = { input_usd_per_mtok = 0, output_usd_per_mtok = 0 }, with what "
            "a million tokens cost."
        )
        budget = "its budget" if has_own else "the night's budget"
        fault = f"the price of entry {entry.id!r} is unknown, so {budget} cannot be enforced. {fix}"
        raise _at(project, entry, "budget_usd", fault)


def _require_settings_sent(project: Project, entry: Entry) -> None:
    if entry.provider == "openai-compatible" and entry.api == "chat" and not entry.extra_body:
        return  # every setting is sent as it is, and the client takes seconds to import
    if entry.provider == "bedrock" and not find_spec("boto3"):
        fix = "Install it with: pip install 'bench-pipeline[bedrock]'"
        raise _at(project, entry, "provider", f"Bedrock needs AWS's library. {fix}")
    from bench_pipeline.generation.providers.dry_run import misfits

    for key, message in misfits(entry):
        raise _at(project, entry, key, f"entry {entry.id!r}: {message}")


def _at(project: Project, entry: Entry, key: str, message: str) -> InputError:
    return project.setting_error(message, "entry", project.config.place_of(entry), key)
