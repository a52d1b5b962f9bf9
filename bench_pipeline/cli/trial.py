"""`try`: a few problems, shown in full, with nothing published."""

from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.corpus_options import SuitesOption
from bench_pipeline.cli.inspecting import MarkOption, offer_to_mark
from bench_pipeline.cli.options import HERE, JsonOption, ProjectOption, SandboxOption
from bench_pipeline.errors import BenchError, counted

if TYPE_CHECKING:
    from bench_pipeline.night.commands.trial import Trial

_USUAL_LIMIT = 5


def try_entry(
    folder: ProjectOption = HERE,
    entry: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Try only this entry or sweep.")
    ] = None,
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="How many problems to try each entry on.",
            show_default=f"{_USUAL_LIMIT}, or every --problem",
        ),
    ] = None,
    suite: SuitesOption = None,
    problem: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Try only this problem.")
    ] = None,
    held_out: Annotated[
        bool, typer.Option("--held-out", help="Try held-out problems instead of public ones.")
    ] = False,
    mark: MarkOption = False,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Try an entry on a few problems, without publishing.

    It prints each prompt, reply, extracted code and verdict. A later run reuses the replies. The
    calls count towards your budgets, and the leaderboard counts these settings among those that
    you have tried. The exit status is 0 even if the answers are wrong.
    """
    from bench_pipeline.files import writing
    from bench_pipeline.night.commands.inspection import Inspection
    from bench_pipeline.night.commands.trial import entries_to_try, run_trial
    from bench_pipeline.night.commands.trial_problems import Choice
    from bench_pipeline.project import Project
    from bench_pipeline.terminal.answers import print_tried
    from bench_pipeline.terminal.tables import print_line
    from bench_pipeline.verification.sharing import sandboxes_kept

    project, named = Project.load(folder, sandbox), set(problem or ())
    entries, inspection = entries_to_try(project, entry or ()), Inspection(project)
    most = limit or len(named) * len(project.config.suites) or _USUAL_LIMIT
    choice = Choice(most, suite, named, held_out, inspection.held_out)
    trials, faults = [], []
    with sandboxes_kept(), listening() as listener:
        for each in entries:
            try:
                trials.append(trial := run_trial(project, each, choice, listener))
            except BenchError as error:  # the other entries' paid replies are still shown
                faults.append(error)
            else:
                faults += _faults(trial)
    tried = [name for trial in trials for name in trial.problem_ids]
    hint = offer_to_mark(inspection, tried, "try", mark)
    if as_json:
        print(
            writing.as_json(
                [_as_data(each) | {"answers": each.shown(inspection)} for each in trials]
            )
        )
    else:
        print_tried([answer for trial in trials for answer in trial.shown(inspection)])
        for trial in trials:
            print_line(_summary(trial))
    if hint:
        say(hint)
    for message in dict.fromkeys(map(str, faults)):
        complain("error", message)
    if faults:
        raise typer.Exit(max(fault.exit_status for fault in faults))
    say("Nothing was published.")


def _faults(trial: "Trial") -> list[BenchError]:
    n_lost = len(trial.results) - trial.n_graded
    ungraded = f"{counted(n_lost, 'answer')} could not be graded." if n_lost else None
    return [BenchError(f"{trial.entry.id}: {each}") for each in (trial.fault, ungraded) if each]


def _as_data(trial: "Trial") -> dict[str, object]:
    return {
        "entry": trial.entry.id,
        "n_graded": trial.n_graded,
        "n_passed": trial.n_passed,
        "n_calls": len(trial.calls),
        "cost_usd": trial.cost_usd,
    }


def _summary(trial: "Trial") -> str:
    from bench_pipeline.board import figures

    passed = f"{trial.entry.id} passed {trial.n_passed:,} of {trial.n_graded:,}"
    if not trial.calls:
        return f"{passed}, and made no call to a model."
    cost = "of unknown cost" if trial.cost_usd is None else f"for {figures.dollars(trial.cost_usd)}"
    return f"{passed}, and made {counted(len(trial.calls), 'call')} {cost}."
