"""What `route evaluate` and `route pick` print."""

from dataclasses import asdict

from bench_pipeline.board import figures
from bench_pipeline.board.board import having
from bench_pipeline.cli.console import say
from bench_pipeline.errors import counted
from bench_pipeline.files.writing import as_json
from bench_pipeline.routing.evaluation import Evaluation, verdict_on
from bench_pipeline.routing.policies import Choice
from bench_pipeline.routing.router import Router
from bench_pipeline.terminal.tables import print_line, print_rows
from bench_pipeline.warehouse.store import Row


def print_evaluation(evaluation: Evaluation, is_json: bool) -> None:
    rows = evaluation.policies
    if is_json:
        own = [
            {name: value for name, value in row.items() if name not in ("run_date", "suite")}
            for row in rows
        ]
        best = having(own, kind="best")
        parts = {
            "policies": [row for row in own if row not in best],
            "best": next(iter(best), None),
        }
        print(as_json(vars(evaluation) | parts))
        return
    problems = counted(evaluation.n_problems, "problem")
    folds = f"{evaluation.n_folds}-fold cross-validation, repeated {evaluation.n_repeats} times"
    print_line(f"{evaluation.suite}: {problems}, {evaluation.run_date}; {folds}\n")
    rates = {row["name"]: row["pass_at_1"] for row in rows}
    print_rows(
        ["", "pass@1", "95% interval", "One pass", "95% interval", "Baseline", "Result"],
        [_cells(row, rates) for row in rows if row["kind"] != "mix"],
    )
    print()
    for row in rows:
        if row["baseline"]:
            print_line(f"{row['name']}: {row['plan']}")
    print_line(
        "\nThe baseline is the best random mix of entries at the same cost. 'At 25%' is a budget, "
        "as a share of the best entry's cost. 'a x2 > b' tries a twice and then b, and 'in part' "
        "offers the last entry to only a share of the requests."
    )
    for note in evaluation.notes:
        print_line(note)


def _cells(row: Row, rates: dict[str, float]) -> list[str]:
    costs = "\N{EN DASH}".join(
        figures.dollars(row[f"cost_usd_ci_{end}"]) for end in ("low", "high")
    )
    cells = [row["name"], figures.percent(row["pass_at_1"]), figures.interval(row)]
    cells += [figures.dollars(row["cost_usd"]), "" if row["cost_usd"] is None else costs]
    if not row["baseline"]:
        return [*cells, "", ""]
    verdict = f"{verdict_on(row)} ({figures.points(row['delta'])})"
    return [*cells, figures.percent(rates[row["baseline"]]), verdict]


def print_choice(router: Router, choice: Choice, is_json: bool) -> None:
    """Standard output is the entries alone, so that a script can use it."""
    if is_json:
        place = {"run_date": router.run_date, "suite": router.suite, "entry": choice.entry}
        print(as_json(place | asdict(choice)))
        return
    print("\n".join(step.entry for step in choice.steps), flush=True)
    say(f"\n{choice.reason}")
    if choice.policy == "cascade":
        say(f"On the problems that it was trained on: {_figures(asdict(choice))}.")
        return
    for row in choice.candidates:
        fate = f"ruled out, as {row['ruled_out']}" if row["ruled_out"] else f"{row['score']:.3f}"
        say(f"  {row['entry']}: {fate}; {_figures(row)}")


def _figures(row: Row) -> str:
    interval = f" ({figures.interval(row)})" if "ci_low" in row else ""
    return (
        f"pass@1 {figures.percent(row['quality'])}{interval}, "
        f"cost {figures.price(row['cost_usd'])}, latency {figures.seconds(row['latency_s'])}"
    )
