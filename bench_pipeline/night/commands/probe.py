"""A dry run of a night: what would stop it, and what it would ask and cost."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import partial

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.submissions import refusal
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.entry_checks import check_entry, check_what_answers
from bench_pipeline.generation.estimates import Estimate, free_estimate, live_estimate
from bench_pipeline.generation.harnesses.example_files import suite_examples
from bench_pipeline.generation.recipients import require_allowed
from bench_pipeline.generation.recorded import recording_for
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import committed_usd
from bench_pipeline.generation.usage import total_amount
from bench_pipeline.night.live_answers import held_out_among
from bench_pipeline.night.stored_answers import latest_answers, requests_on, unpaid
from bench_pipeline.night.upgrades import require_chosen
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import LOSSES
from bench_pipeline.verification.controlled_suites import ControlledSuite, control_rows
from bench_pipeline.verification.controls import (
    losses,
    notes_on,
    require_enough,
    uncontrolled_in_words,
)
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.verification.setup import Setup
from bench_pipeline.warehouse.opening import open_warehouse


@dataclass(frozen=True, kw_only=True)
class SuiteCounts:
    suite: str
    n_problems: int
    n_eligible: int
    n_checked_out: int
    n_installed: int
    n_reached_judge: int
    # By cause, the commonest first, and a problem for each.
    losses: dict[str, int]
    loss_examples: dict[str, str]
    platform: str


@dataclass
class Probe:
    run_date: date
    suites: list[SuiteCounts] = field(default_factory=list)
    entries: list[Estimate] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    faults: list[BenchError] = field(default_factory=list)
    # Requests already counted. Entries that make the same one pay for it once.
    counted: set[str] = field(default_factory=set)

    @property
    def cost_usd(self) -> float | None:
        return total_amount([each.cost_usd for each in self.entries])

    @property
    def cost_at_most_usd(self) -> float | None:
        return total_amount([each.cost_at_most_usd for each in self.entries])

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
    probe = Probe(day, warnings=[*project.refusals])
    whole, project = project, project.without_draft_suites(probe.warnings.append)
    suites: dict[str, ControlledSuite] = {}
    for suite in project.config.suites:
        probe.passes(partial(_probe_suite, project, suite, suites, probe, listener))
    for entry in entries:
        n_faults = len(probe.faults)
        probe.passes(partial(check_entry, whole, entry))
        if all(suite.id in suites for suite in project.config.suites_of(entry)):
            probe.passes(partial(_probe_entry, project, entry, suites, probe))
        if is_online and entry.provider and len(probe.faults) == n_faults:
            from bench_pipeline.generation.providers.dry_run import require_server

            probe.passes(partial(require_server, entry))
        if (is_online or entry.agent) and len(probe.faults) == n_faults:
            probe.passes(partial(check_what_answers, project, entry))
        if entry.id in project.submitted:  # it would not stop the night
            probe.warnings += map(refusal, probe.faults[n_faults:])
            del probe.faults[n_faults:]
        probe.warnings += [f"{entry.id}: {advice}" for advice in _advice(entry)]
    probe.warnings += [*_unpriced_agents(probe), *_over_budget(project, probe)]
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
    with project_grader(project, problems[0].language, suite.id) as grader:
        progress = listener.progress(f"controls: {suite.id}")
        setup = Setup.chosen(project, suite.id, grader.language.id)
        rows = {
            row.problem_id: row
            for row in control_rows(date.min, suite.id, problems, grader, setup, progress)
        }
    suites[suite.id] = ControlledSuite(suite.id, {each.id: each for each in problems}, rows)
    controls = suites[suite.id].controls
    lost = {name: each for name, each in controls.items() if each.status == "withheld"}
    lost_at = Counter(LOSSES[each.loss or "other"] for each in lost.values())
    n_eligible = sum(each.is_eligible for each in controls.values())
    probe.suites.append(
        SuiteCounts(
            suite=suite.id,
            n_problems=len(problems),
            n_eligible=n_eligible,
            n_checked_out=n_eligible - lost_at["checkout"],
            n_installed=n_eligible - lost_at["checkout"] - lost_at["install"],
            losses=losses(lost.values()),
            loss_examples={e.loss or "other": f"{name}: {e.reason}" for name, e in lost.items()},
            n_reached_judge=sum(each.is_scored for each in controls.values()),
            platform=str(grader.platform),
        )
    )
    require_enough(suite.id, controls, project.config.benchmark.max_withheld)
    probe.warnings += [
        f"{name} is withheld from every entry: {control.reason}"
        for name, control in controls.items()
        if control.status == "withheld"
    ]
    probe.warnings += notes_on(controls)
    if unproved := uncontrolled_in_words({name: each.status for name, each in controls.items()}):
        probe.warnings.append(f"{suite.id} is uncontrolled: {unproved}")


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
    probe.entries.append(free_estimate(entry, n_answers))


def _estimate(
    project: Project, entry: Entry, suites: dict[str, ControlledSuite], probe: Probe
) -> Estimate:
    warehouse = open_warehouse(project)
    planned = requests_on(project, warehouse, probe.run_date, entry, suites)
    probe.passes(partial(require_chosen, project, warehouse, probe.run_date, entry, suites))
    n_reused, lacking = unpaid(warehouse, Journal(project, entry), planned)
    held_out = {p.id for each in suites.values() for p in each.problems.values() if p.is_held_out}
    sent = held_out_among((request for request, _ in lacking), held_out)
    probe.passes(partial(require_allowed, project, entry, sent))
    calls = [(each, turn) for each, turn in lacking if each.turn_digests[turn] not in probe.counted]
    probe.counted.update(request.turn_digests[turn] for request, turn in calls)
    return live_estimate(entry, len(planned), n_reused, calls, latest_answers(warehouse, entry))


def _unpriced_agents(probe: Probe) -> Iterator[str]:
    for each in probe.entries:
        if each.price_source == "agent" and each.cost_usd is None:
            trial = f"bench-pipeline try --entry {each.entry} --limit 1"
            yield f"{each.entry}: nothing shows yet what this agent costs. To find out: {trial}"


def _over_budget(project: Project, probe: Probe) -> Iterator[str]:
    spent = committed_usd(project, probe.run_date)
    budgets = [
        (f"{name}: its", project.entry(name).budget_usd, spent.get(name, 0), needed)
        for name, needed in ((each.entry, each.cost_usd) for each in probe.entries)
    ]
    night_usd = project.config.budget.night_usd
    budgets.append(("the night's", night_usd, sum(spent.values()), probe.cost_usd))
    for whose, limit, used, needed in budgets:
        if limit is not None and needed and used + needed > limit:
            left = f"${max(0, limit - used):.3g} left of ${limit:g}"
            yield f"{whose} budget has {left}, and about ${needed:.3g} is needed, so it will pause."


def _advice(entry: Entry) -> Iterator[str]:
    """Settings that are valid, but probably do not do what their author expects."""
    routing = entry.extra_body.get("provider")
    is_pinned = isinstance(routing, dict) and routing.keys() & {"order", "only"}
    if entry.provider == "openrouter" and not is_pinned:
        yield 'OpenRouter will choose the host. Pin it: extra_body.provider.only = ["HOST"].'
    if entry.provider in ("ollama", "openai-compatible") and entry.temperature is None:
        yield "it sets no temperature, so the server's own default applies and is not recorded."
    if entry.samples > 1 and entry.temperature == 0:
        yield f"at temperature 0, its {entry.samples} samples will be nearly the same."
    if entry.agent and entry.agent.max_cost_usd and not entry.program.uses("max_cost_usd"):
        why = f"{entry.agent.preset} has no spending limit" if entry.agent.preset else ""
        why = why or "its command does not use {{max_cost_usd}}"
        yield f"{why}, so a sample can cost more than `max_cost_usd`."
