"""`route`: training, evaluating and asking the router."""

import sys
from dataclasses import replace
from enum import StrEnum
from typing import Annotated, Any

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import HERE, JsonOption, NightOption, ProjectOption, SandboxOption
from bench_pipeline.errors import BenchError, counted

app = typer.Typer(help="Choose which model to call.", no_args_is_help=True)

_MOST_REQUEST_BYTES = 1_000_000


class Policy(StrEnum):
    BEST = "best"
    BANDIT = "bandit"
    LEARNED = "learned"
    CASCADE = "cascade"


class Outcome(StrEnum):
    PASS = "pass"
    FAIL = "fail"


def _number(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


SuiteOption = Annotated[
    str | None,
    typer.Option(metavar="ID", help="The suite whose results to use.", show_default="the first"),
]
LocalOnly = Annotated[
    bool | None, typer.Option("--local-only/--no-local-only", help="Only local entries.")
]
FreeOnly = Annotated[
    bool | None, typer.Option("--free-only/--no-free-only", help="Only entries that cost nothing.")
]
MaxCost = Annotated[float | None, _number("USD", "The highest mean cost of a request.")]
MaxLatency = Annotated[float | None, _number("SECONDS", "The highest mean latency of a request.")]
MinQuality = Annotated[float | None, _number("RATE", "The lowest pass@1, from 0 to 1.")]
QualityWeight = Annotated[float | None, _number("N", "The weight of pass@1.")]
CostWeight = Annotated[float | None, _number("N", "The weight of relative cost.")]
LatencyWeight = Annotated[float | None, _number("N", "The weight of relative latency.")]


@app.command()
def train(
    folder: ProjectOption = HERE,
    night: NightOption = None,
    suite: Annotated[str | None, typer.Option(metavar="ID", help="Train only this suite.")] = None,
    sandbox: SandboxOption = None,
) -> None:
    """Train every policy on a night's results, and print the files that hold them."""
    from bench_pipeline.night import router_training as training
    from bench_pipeline.progress import Listener
    from bench_pipeline.project import Project
    from bench_pipeline.routing.candidates import candidates, suite_of

    project = Project.load(folder, sandbox)
    scored = training.scored_night(project, night or None, Listener())
    wanted = ["cascade", "learned"] if _can_learn() else ["cascade"]
    answered = [each for each in project.config.suites if candidates(project.config, each)]
    for each in [suite_of(project.config, suite)] if suite else answered:
        with listening() as listener:
            measured = training.measure_candidates(replace(scored, listener=listener), each)
        training.train(scored, each, measured, wanted)
        say(f"{each.id}: trained on {counted(len(measured.problems), 'problem')} of {scored.day}.")
        print(training.policy_path(scored, each))


@app.command()
def evaluate(
    context: typer.Context,
    folder: ProjectOption = HERE,
    night: NightOption = None,
    suite: SuiteOption = None,
    local_only: LocalOnly = None,
    free_only: FreeOnly = None,
    max_cost_usd: MaxCost = None,
    max_latency_s: MaxLatency = None,
    min_quality: MinQuality = None,
    quality_weight: QualityWeight = None,
    cost_weight: CostWeight = None,
    latency_weight: LatencyWeight = None,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Cross-validate each routing policy on stored answers, with no model call.

    Constraints and weights replace those of [router] in bench.toml.
    """
    from bench_pipeline.cli.route_output import print_evaluation
    from bench_pipeline.night.router_training import measure_candidates, scored_night
    from bench_pipeline.project import Project
    from bench_pipeline.routing import evaluation
    from bench_pipeline.routing.candidates import suite_of
    from bench_pipeline.routing.selector import with_settings

    project = Project.load(folder, sandbox)
    goal = with_settings(project.config.router, _settings(context))
    with listening() as listener:
        scored = scored_night(project, night or None, listener)
        chosen = suite_of(project.config, suite)
        kinds = [kind for kind in evaluation.POLICIES if kind != "learned" or _can_learn()]
        measured = measure_candidates(scored, chosen)
    found = evaluation.evaluate(measured, goal, project.config.benchmark, kinds)
    if not found.policies:
        raise BenchError(f"{chosen.id} cannot be evaluated. {' '.join(found.notes)}")
    print_evaluation(found, as_json)


@app.command()
def pick(
    context: typer.Context,
    request: Annotated[
        str, typer.Argument(metavar="[REQUEST]", help="Its text, or - for standard input.")
    ] = "",
    folder: ProjectOption = HERE,
    night: NightOption = None,
    suite: SuiteOption = None,
    policy: Annotated[
        Policy | None, typer.Option(case_sensitive=False, help="The routing policy.")
    ] = None,
    local_only: LocalOnly = None,
    free_only: FreeOnly = None,
    max_cost_usd: MaxCost = None,
    max_latency_s: MaxLatency = None,
    min_quality: MinQuality = None,
    quality_weight: QualityWeight = None,
    cost_weight: CostWeight = None,
    latency_weight: LatencyWeight = None,
    as_json: JsonOption = False,
) -> None:
    """Print the entry to call, or a cascade's entries in order, and explain the choice.

    The policy, constraints and weights replace those of [router] in bench.toml.
    """
    from bench_pipeline.api.router import Router
    from bench_pipeline.cli.route_output import print_choice
    from bench_pipeline.night.router_training import scored_night
    from bench_pipeline.project import Project
    from bench_pipeline.routing.candidates import suite_of

    if request == "-":
        request = sys.stdin.buffer.read(_MOST_REQUEST_BYTES).decode(errors="replace")
    project = Project.load(folder)
    with listening() as listener:
        scored = scored_night(project, night or None, listener)
        router = Router(scored, suite_of(project.config, suite))
        choice = router.pick(request, **_settings(context))
    print_choice(router, choice, as_json)


@app.command()
def report(
    entry: Annotated[str, typer.Argument(metavar="ENTRY", help="The entry that was called.")],
    outcome: Annotated[
        Outcome,
        typer.Argument(
            metavar="pass|fail", case_sensitive=False, help="Whether its answer was right."
        ),
    ],
    folder: ProjectOption = HERE,
    suite: SuiteOption = None,
) -> None:
    """Tell the bandit policy whether an entry's answer was right."""
    from bench_pipeline.project import Project
    from bench_pipeline.routing.candidates import suite_of
    from bench_pipeline.routing.reports import Reports

    project = Project.load(folder)
    Reports(project, suite_of(project.config, suite)).add(entry, outcome == Outcome.PASS)


def _settings(context: typer.Context) -> dict[str, Any]:
    """The options that were given and are keys of [router], whose names they have."""
    from bench_pipeline.config.router import RouterSettings

    given = {name: context.params.get(name) for name in RouterSettings.model_fields}
    return {name: value for name, value in given.items() if value is not None}


def _can_learn() -> bool:
    from bench_pipeline.routing.learned import MISSING_EXTRA, can_learn

    if not can_learn():
        complain("warning", MISSING_EXTRA)
    return can_learn()
