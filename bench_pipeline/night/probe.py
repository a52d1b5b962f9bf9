"""A dry run of a night: what would stop it, and what it would ask and cost."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial
from statistics import fmean

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.entry_checks import check_entry
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.identity import harness
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.generation.requests import Request, planned_requests
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import committed_usd
from bench_pipeline.generation.spend.prices import Prices, likely_input_tokens, most_input_tokens
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.generation import ATTEMPTS, GENERATIONS, REPLIES
from bench_pipeline.verification.controlled_suites import ControlledSuite, control_rows
from bench_pipeline.verification.controls import require_enough
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.warehouse.store import Row

# The guess at a reply's length, for an entry that has never run.
ASSUMED_OUTPUT_TOKENS = 500
# What a repair turn adds besides the reply: its feedback, which is cut to about this.
_FEEDBACK_TOKENS = 4000


@dataclass
class Probe:
    run_date: date
    suites: list[Row] = field(default_factory=list)
    entries: list[Row] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    faults: list[BenchError] = field(default_factory=list)
    # Requests already counted. Entries that make the same one pay for it once.
    counted: set[str] = field(default_factory=set)

    def total(self, column: str) -> float | None:
        values = [row[column] for row in self.entries]
        return None if None in values else math.fsum(values)

    def passes(self, check: Callable[[], object]) -> bool:
        try:
            check()
        except BenchError as error:
            self.faults.append(error)
            return False
        return True


def probe_night(
    project: Project, day: date, entries: Sequence[Entry], is_online: bool, listener: Listener
) -> Probe:
    """Goes on after a fault, to name them all. It writes only to the cache of verdicts."""
    probe = Probe(day)
    suites: dict[str, ControlledSuite] = {}
    for suite in project.config.suites:
        probe.passes(partial(_probe_suite, project, suite, suites, probe, listener))
    for entry in entries:
        is_sound = probe.passes(partial(check_entry, project, entry))
        if is_sound and is_online and entry.provider:
            from bench_pipeline.generation.providers.dry_run import require_server

            probe.passes(partial(require_server, entry))
        if all(suite.id in suites for suite in project.config.suites_of(entry)):
            probe.passes(partial(_probe_entry, project, entry, suites, probe))
        probe.warnings += [f"{entry.id}: {advice}" for advice in _advice(entry)]
    probe.warnings += _over_budget(project, probe)
    return probe


def _probe_suite(
    project: Project,
    suite: Suite,
    suites: dict[str, ControlledSuite],
    probe: Probe,
    listener: Listener,
) -> None:
    problems = project.problems(suite)
    suite_examples(suite, problems)
    with project_grader(project, problems[0].language) as grader:
        progress = listener.progress(f"controls: {suite.id}")
        rows = {
            row.problem_id: row
            for row in control_rows(date.min, suite.id, problems, grader, progress)
        }
    suites[suite.id] = ControlledSuite(suite.id, {each.id: each for each in problems}, rows)
    controls = suites[suite.id].controls
    probe.suites.append(
        {
            "suite": suite.id,
            "n_problems": len(problems),
            "n_eligible": sum(each.is_eligible for each in controls.values()),
            "n_reached_judge": sum(each.is_scored for each in controls.values()),
            "platform": str(grader.platform),
        }
    )
    require_enough(suite.id, controls, project.config.benchmark.max_withheld)
    probe.warnings += [
        f"{name} is withheld from every entry: {control.reason}"
        for name, control in controls.items()
        if control.status == "withheld"
    ]


def _probe_entry(
    project: Project, entry: Entry, suites: dict[str, ControlledSuite], probe: Probe
) -> None:
    if not (entry.is_recorded or entry.router):
        probe.entries.append(_estimate(project, entry, suites, probe))
        return
    n_answers = 0
    for suite in project.config.suites_of(entry):
        scored = suites[suite.id].scored
        if entry.router:  # it replays its entries' answers
            n_answers += len(scored) * entry.samples
            continue
        recording = recording_for(project, entry, suite, suites[suite.id].problems.values())
        n_answers += sum(answer.problem_id in scored for answer in recording.answers)
        probe.warnings += recording.warnings()
    probe.entries.append(
        {"entry": entry.id, "harness": harness(entry)}
        | {"n_answers": n_answers, "n_reused": n_answers}
        | {"n_calls": 0, "n_calls_at_most": 0, "cost_usd": 0.0, "cost_at_most_usd": 0.0}
        | {"price_source": None}
    )


def _estimate(
    project: Project, entry: Entry, suites: dict[str, ControlledSuite], probe: Probe
) -> Row:
    planned = [*planned_requests(project, probe.run_date, entry, suites)]
    journal, prices = Journal(project.warehouse, entry), Prices(entry)
    known = journal.known(ATTEMPTS, [request.digest for request in planned])
    wanted = {request.digest: request for request in planned if request.digest not in known}
    paid = journal.known(
        REPLIES, [digest for each in wanted.values() for digest in each.turn_digests]
    )
    calls = [
        (request, turn)
        for request in wanted.values()
        for turn, digest in enumerate(request.turn_digests)
        if digest not in paid and digest not in probe.counted
    ]
    probe.counted.update(request.turn_digests[turn] for request, turn in calls)
    history = _latest_answers(project, entry)
    # A later turn is as likely as it was last time; with no history, the first repair is even odds.
    chances = [
        fmean([(row["n_turns"] or 1) > turn for row in history]) if history else 0.5**turn
        for turn in range(entry.most_turns)
    ]
    likely = _likely_cost(entry, prices, history)
    likely_costs = [likely(request, turn) for request, turn in calls]
    weights = [chances[turn] for _, turn in calls]
    return {
        "entry": entry.id,
        "harness": entry.harness,
        "n_answers": len(planned),
        "n_reused": sum(request.digest in known for request in planned),
        "n_calls": round(sum(weights)),
        "n_calls_at_most": len(calls),
        "cost_usd": _weighted(likely_costs, weights),
        "cost_at_most_usd": _weighted(
            [_most_cost(entry, prices, *call) for call in calls], [1] * len(calls)
        ),
        "price_source": "agent" if entry.agent else prices.source,
    }


def _latest_answers(project: Project, entry: Entry) -> list[Row]:
    for night in reversed(project.warehouse.dates(GENERATIONS)):
        if rows := project.warehouse.dicts(GENERATIONS, night, entry.id):
            return rows
    return []


def _likely_cost(
    entry: Entry, prices: Prices, history: list[Row]
) -> Callable[[Request, int], float | None]:
    if entry.agent:
        costs = [row["cost_usd"] for row in history if row["cost_usd"] is not None]
        return lambda request, turn: fmean(costs) if costs else prices.most(0)
    lengths = [
        row["output_tokens"] / (row["n_turns"] or 1) for row in history if row["output_tokens"]
    ]
    output = min(round(fmean(lengths or [ASSUMED_OUTPUT_TOKENS])), entry.max_tokens)

    def cost(request: Request, turn: int) -> float | None:
        tokens_in = likely_input_tokens([request.prompt]) + 2 * turn * output
        return prices.listed({"input_tokens": tokens_in, "output_tokens": output})["cost_usd"]  # type: ignore[no-any-return]

    return cost


def _most_cost(entry: Entry, prices: Prices, request: Request, turn: int) -> float | None:
    """Each repair turn sends the last reply back, and the file that it made."""
    added = turn * (2 * entry.max_tokens + _FEEDBACK_TOKENS)
    return prices.most(most_input_tokens([request.prompt]) + added)


def _weighted(costs: list[float | None], weights: Sequence[float]) -> float | None:
    if None in costs:
        return None
    return math.fsum((cost or 0) * weight for cost, weight in zip(costs, weights, strict=True))


def _over_budget(project: Project, probe: Probe) -> Iterator[str]:
    spent = committed_usd(project.warehouse, probe.run_date)
    budgets = [
        (
            f"{row['entry']}: its",
            project.entry(row["entry"]).budget_usd,
            spent.get(row["entry"], 0),
            row["cost_usd"],
        )
        for row in probe.entries
    ]
    budgets.append(
        (
            "the night's",
            project.config.budget.night_usd,
            sum(spent.values()),
            probe.total("cost_usd"),
        )
    )
    for whose, limit, used, needed in budgets:
        if limit is not None and needed and used + needed > limit:
            left = f"${max(0, limit - used):.3g} left of ${limit:g}"
            yield f"{whose} budget has {left}, and about ${needed:.3g} is needed, so it will pause."


def _advice(entry: Entry) -> Iterator[str]:
    """What the server decides out of our sight."""
    routing = entry.extra_body.get("provider")
    is_pinned = isinstance(routing, dict) and routing.keys() & {"order", "only"}
    if entry.provider == "openrouter" and not is_pinned:
        yield 'OpenRouter will choose the host. Pin it: extra_body.provider.only = ["HOST"].'
    if entry.provider in ("ollama", "openai-compatible") and entry.temperature is None:
        yield "it sets no temperature, so the server's own default applies and is not recorded."
    if entry.provider == "ollama" and entry.context:
        yield "Ollama cuts a long prompt without a word. Check OLLAMA_CONTEXT_LENGTH on the server."
    if entry.samples > 1 and entry.temperature == 0:
        yield f"at temperature 0, its {entry.samples} samples will be nearly the same."
    if entry.agent and entry.agent.max_cost_usd and not entry.agent.uses("max_cost_usd"):
        yield "its command does not use {{max_cost_usd}}, so nothing holds the agent to it."
