"""An entry's calibration and admission gate, for a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench_pipeline.board import figures
from bench_pipeline.calibration.admission import Policy
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.terminal.plain import plain_console, plain_table, plain_text
from bench_pipeline.warehouse.store import Row

_PLOT_CELLS = 31
_GATES = {
    "chosen_gate": "Chosen",
    "best_sized_gate": "Best of that size",
    "largest_error_free_gate": "Largest without error",
}


def print_reports(reports: Sequence[Row], policy: Policy) -> None:
    console = plain_console()
    for report in reports:
        if report["entry"]:
            console.print(plain_text(f"\n{report['entry']}", "bold underline"))
        _print_gate(report, policy, console)
        if report["cases"]:
            _print_test(report, console)
        if report["calibration"]:
            _print_calibration(report["calibration"], console)
    console.print(plain_text("\nIn brackets are 95% intervals.", "dim"))


def _heading(console: Console, title: str, scope: str) -> None:
    console.print(Text.assemble("\n", (title, "bold"), f": {scope}\n"))


def _columns(first: str, *others: str) -> Table:
    table = plain_table()
    table.add_column(first, overflow="fold")
    for name in others:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _count(rate: Row) -> str:
    return f"{rate['count']:,}/{rate['total']:,}"


def _rate(rate: Row) -> Text:
    if rate["rate"] is None:
        return Text(figures.UNKNOWN)
    ends = f" ({figures.interval(rate).removesuffix('%')})"
    return Text.assemble((figures.percent(rate["rate"]), "bold"), (ends, "dim"))


def _print_gate(report: Row, policy: Policy, console: Console) -> None:
    wanted = f"{policy.precision * 100:.10g}% precision on {policy.min_accepted:,} or more admitted"
    _heading(console, "Gate", f"{wanted}, from {counted(report['gate_cases'], 'case')}")
    if report["threshold"] is not None:
        console.print(
            plain_text(f"Admit at a confidence of {report['threshold']} or more.", "green")
        )
    else:
        few = f" Only {report['gate_candidates']:,} could be admitted at any threshold."
        why = few if report["gate_cases"] and not report["best_sized_gate"] else ""
        console.print(plain_text(f"No threshold qualifies, so nothing is admitted.{why}", "yellow"))
    table = _columns("", "Threshold", "Right", "Precision")
    for name, label in _GATES.items():
        if gate := report[name]:
            precision = gate["precision"]
            table.add_row(label, str(gate["threshold"]), _count(precision), _rate(precision))
    if table.row_count:
        console.print()
        console.print(table)


def _print_test(report: Row, console: Console) -> None:
    abstained = f", of which {report['abstained']:,} abstained" if report["abstained"] else ""
    _heading(console, "Test", counted(report["cases"], "case") + abstained)
    groups = [(plain_text("All", "bold"), report)]
    groups += [(plain_text(f"  {row['slice'] or '(no slice)'}"), row) for row in report["slices"]]
    if pairs := report["pairs"]:
        groups.append((plain_text("Contrast pairs", "bold"), pairs))
    accuracy = _columns("", "Right", "Accuracy")
    admission = _columns("", "Admitted", "Coverage", "Wrong", "Precision")
    for label, row in groups:
        accuracy.add_row(label, _count(row["accuracy"]), _rate(row["accuracy"]))
        if row is report or report["threshold"] is not None:
            admitted = _count(row["coverage"]), _rate(row["coverage"])
            wrong = figures.whole(row["wrong_admissions"])
            admission.add_row(label, *admitted, wrong, _rate(row["precision"]))
    console.print(accuracy)
    console.print()
    console.print(admission)
    notes = {"failed": "Pairs with a wrong half", "incomplete": "Left out, for lack of a half"}
    for key, note in notes.items():
        if pairs and pairs[key]:
            console.print(plain_text(f"\n{note}: {abbreviated(pairs[key], 3)}."))


def _print_calibration(calibration: Row, console: Console) -> None:
    scope = (
        f"Brier score {calibration['brier_score']:.4f}, calibration error "
        f"{calibration['calibration_error']:.4f}, on "
        f"{counted(calibration['cases'], calibration['partition'] + ' case')}"
    )
    _heading(console, "Calibration", scope)
    table = _columns("Stated", "Mean", "Right", "Accuracy", "0%".ljust(_PLOT_CELLS - 4) + "100%")
    for each in calibration["bins"]:
        table.add_row(
            f"{each['low'] * 100:.0f}\N{EN DASH}{each['high']:.0%}",
            figures.percent(each["mean_confidence"]),
            _count(each["accuracy"]),
            _rate(each["accuracy"]),
            _plot(each["mean_confidence"], each["accuracy"]),
        )
    console.print(table)
    console.print(plain_text("\n◇ stated   ━●━ right, with its interval   ◆ both", "dim"))


def _plot(stated: float, accuracy: Row) -> Text:
    said, low, point, high = (
        round(value * (_PLOT_CELLS - 1))
        for value in (stated, accuracy["ci_low"], accuracy["rate"], accuracy["ci_high"])
    )
    marks = [("━", "cyan") if low <= cell <= high else ("·", "dim") for cell in range(_PLOT_CELLS)]
    marks[point] = "●", "cyan"
    marks[said] = "◆" if said == point else "◇", "yellow"
    return Text.assemble(*marks)
