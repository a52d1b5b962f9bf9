"""An entry's calibration and threshold for accepting answers, for a terminal."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench_pipeline.board import figures
from bench_pipeline.calibration.admission import (
    Calibration,
    Diagnosis,
    Outcomes,
    Proportion,
    Requirement,
)
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.terminal.plain import plain_console, plain_table, plain_text

_PLOT_CELLS = 31


def print_diagnoses(diagnoses: Sequence[Diagnosis], required: Requirement) -> None:
    console = plain_console()
    for found in diagnoses:
        if found.entry:
            console.print(plain_text(f"\n{found.entry}", "bold underline"))
        _print_threshold(found, required, console)
        if found.cases:
            _print_test(found, console)
        if found.calibration:
            _print_calibration(found.calibration, console)
    console.print(plain_text("\nThe ranges in brackets are 95% intervals.", "dim"))


def _heading(console: Console, title: str, scope: str) -> None:
    console.print(Text.assemble("\n", (title, "bold"), f": {scope}\n"))


def _columns(first: str, *others: str) -> Table:
    table = plain_table()
    table.add_column(first, overflow="fold")
    for name in others:
        table.add_column(name, justify="right", no_wrap=True)
    return table


def _count(rate: Proportion) -> str:
    return f"{rate.count:,}/{rate.total:,}"


def _rate(rate: Proportion) -> Text:
    if rate.rate is None:
        return Text(figures.UNKNOWN)
    ends = f" ({figures.interval(rate).removesuffix('%')})"
    return Text.assemble((figures.percent(rate.rate), "bold"), (ends, "dim"))


def _print_threshold(found: Diagnosis, required: Requirement, console: Console) -> None:
    wanted = (
        f"{required.precision * 100:.10g}% precision on {required.min_accepted:,} or more accepted"
    )
    _heading(console, "Gate", f"{wanted}, from {counted(found.gate_cases, 'case')}")
    if found.threshold is not None:
        console.print(plain_text(f"Accept at a confidence of {found.threshold} or more.", "green"))
    else:
        few = f" Only {found.gate_candidates:,} could be accepted at any threshold."
        why = few if found.gate_cases and not found.best_sized_gate else ""
        console.print(plain_text(f"No threshold qualifies, so nothing is accepted.{why}", "yellow"))
    table = _columns("", "Threshold", "Right", "Precision")
    for label, point in (
        ("Chosen", found.chosen_gate),
        ("Most precise of that size", found.best_sized_gate),
        ("Largest without error", found.largest_error_free_gate),
    ):
        if point:
            precision = point.precision
            table.add_row(label, str(point.threshold), _count(precision), _rate(precision))
    if table.row_count:
        console.print()
        console.print(table)


def _print_test(found: Diagnosis, console: Console) -> None:
    abstained = f", of which {found.abstained:,} abstained" if found.abstained else ""
    _heading(console, "Test", counted(found.cases, "case") + abstained)
    groups: list[tuple[Text, Outcomes]] = [(plain_text("All", "bold"), found)]
    groups += [(plain_text(f"  {row.slice or '(no slice)'}"), row) for row in found.slices]
    if pairs := found.pairs:
        groups.append((plain_text("Contrast pairs", "bold"), pairs))
    accuracy = _columns("", "Right", "Accuracy")
    admission = _columns("", "Accepted", "Coverage", "Wrong", "Precision")
    for label, row in groups:
        accuracy.add_row(label, _count(row.accuracy), _rate(row.accuracy))
        if row is found or found.threshold is not None:
            admitted = _count(row.coverage), _rate(row.coverage)
            wrong = figures.whole(row.wrong_admissions)
            admission.add_row(label, *admitted, wrong, _rate(row.precision))
    console.print(accuracy)
    console.print()
    console.print(admission)
    if pairs and pairs.failed:
        console.print(plain_text(f"\nPairs with a wrong half: {abbreviated(pairs.failed, 3)}."))
    if pairs and (halves := pairs.incomplete):
        console.print(plain_text(f"\nIncomplete pairs, left out: {abbreviated(halves, 3)}."))


def _print_calibration(calibration: Calibration, console: Console) -> None:
    scope = (
        f"Brier score {calibration.brier_score:.4f}, calibration error "
        f"{calibration.calibration_error:.4f}, on "
        f"{counted(calibration.cases, calibration.partition + ' case')}"
    )
    _heading(console, "Calibration", scope)
    table = _columns("Stated", "Mean", "Right", "Accuracy", "0%".ljust(_PLOT_CELLS - 4) + "100%")
    for each in calibration.bins:
        table.add_row(
            f"{each.low * 100:.0f}\N{EN DASH}{each.high:.0%}",
            figures.percent(each.mean_confidence),
            _count(each.accuracy),
            _rate(each.accuracy),
            _plot(each.mean_confidence, each.accuracy),
        )
    console.print(table)
    console.print(plain_text("\n◇ stated   ━●━ right, with its interval   ◆ both", "dim"))


def _plot(stated: float, accuracy: Proportion) -> Text:
    said, low, point, high = (
        round((value or 0) * (_PLOT_CELLS - 1))
        for value in (stated, accuracy.ci_low, accuracy.rate, accuracy.ci_high)
    )
    marks = [("━", "cyan") if low <= cell <= high else ("·", "dim") for cell in range(_PLOT_CELLS)]
    marks[point] = "●", "cyan"
    marks[said] = "◆" if said == point else "◇", "yellow"
    return Text.assemble(*marks)
