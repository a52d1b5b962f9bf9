"""What `route evaluate` and `route pick` print."""

from dataclasses import asdict

from bench_pipeline.api.router import Router
from bench_pipeline.board import figures
from bench_pipeline.cli.console import say
from bench_pipeline.errors import counted
from bench_pipeline.files.writing import as_json
from bench_pipeline.routing.evaluation import Evaluation, verdict_on
from bench_pipeline.routing.policies import Choice
from bench_pipeline.tables.routing import RouterPolicyRow
from bench_pipeline.terminal.tables import print_line, print_rows


def print_evaluation(evaluation: Evaluation, is_json: bool) -> None:
    rows = evaluation.policies
    if is_json:
        parts = {
            "policies": [_plain(row) for row in rows if row.kind != "best"],
            "best": next((_plain(row) for row in rows if row.kind == "best"), None),
        }
        print(as_json(vars(evaluation) | parts))
        return
    problems = counted(evaluation.n_problems, "problem")
    folds = f"{evaluation.n_folds}-fold cross-validation, repeated {evaluation.n_repeats} times"
    print_line(f"{evaluation.suite}: {problems}, {evaluation.run_date}; {folds}\n")
    rates = {row.name: row.pass_at_1 for row in rows}
    print_rows(
        ["", "pass@1", "95% interval", "Total cost", "95% interval", "Baseline", "Result"],
        [_cells(row, rates) for row in rows if row.kind != "mix"],
    )
    print()
    for row in rows:
        if row.baseline:
            print_line(f"{row.name}: {row.plan}")
    print_line(
        "\nThe total cost is for one answer to each problem. The baseline is the best random mix "
        "of entries at that cost, or the best entry if the cost is unknown. 'At 25%' is a budget, "
        "as a share of the best entry's cost. 'a x2 > b' tries a twice and then b, and 'in part' "
        "offers the last entry to only a share of the requests."
    )
    for note in evaluation.notes:
        print_line(note)


def _plain(row: RouterPolicyRow) -> dict[str, object]:
    return {name: each for name, each in row.cells().items() if name not in ("run_date", "suite")}


def _cells(row: RouterPolicyRow, rates: dict[str, float]) -> list[str]:
    costs = "\N{EN DASH}".join(map(figures.dollars, (row.cost_usd_ci_low, row.cost_usd_ci_high)))
    cells = [row.name, figures.percent(row.pass_at_1), figures.interval(row)]
    cells += [figures.dollars(row.cost_usd), "" if row.cost_usd is None else costs]
    if not row.baseline:
        return [*cells, "", ""]
    verdict = f"{verdict_on(row)} ({figures.points(row.delta)})"
    return [*cells, figures.percent(rates[row.baseline]), verdict]


def print_choice(router: Router, choice: Choice, is_json: bool) -> None:
    """Standard output is the entries alone, so that a script can use it."""
    if is_json:
        place = {"run_date": router.run_date, "suite": router.suite, "entry": choice.entry}
        print(as_json(place | asdict(choice)))
        return
    print("\n".join(step.entry for step in choice.steps), flush=True)
    say(f"\n{choice.reason}")
    if choice.policy == "cascade":
        expected = _figures(figures.percent(choice.quality), choice.cost_usd, choice.latency_s)
        say(f"On the problems that it was trained on: {expected}.")
        return
    for row in choice.candidates:
        fate = f"ruled out, as {row['ruled_out']}" if row["ruled_out"] else f"{row['score']:.3f}"
        interval = figures.interval(figures.Rate(row["quality"], row["ci_low"], row["ci_high"]))
        rate = f"{figures.percent(row['quality'])} ({interval})"
        say(f"  {row['entry']}: {fate}; {_figures(rate, row['cost_usd'], row['latency_s'])}")


def _figures(rate: str, cost_usd: float | None, latency_s: float | None) -> str:
    return f"pass@1 {rate}, cost {figures.price(cost_usd)}, latency {figures.seconds(latency_s)}"
