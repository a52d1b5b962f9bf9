"""`calibrate`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import complain
from bench_pipeline.cli.options import JsonOption
from bench_pipeline.errors import InputError

app = typer.Typer()


@app.command()
def calibrate(
    path: Annotated[
        Path,
        typer.Argument(
            metavar="RESULTS",
            help="CSV, JSONL or Parquet with passed, confidence and partition (gate or test).",
        ),
    ],
    precision: Annotated[
        str, typer.Option(metavar="P", help="The share of accepted answers that must be right.")
    ] = "0.98",
    min_accepted: Annotated[
        int,
        typer.Option(metavar="N", min=1, help="The fewest answers that must be accepted."),
    ] = 30,
    as_json: JsonOption = False,
) -> None:
    """Check a model's stated confidence, and find a threshold for accepting its answers.

    --json has the `threshold` and, for the test rows, `cases`, `correct`, `accepted`,
    `accepted_precision`, `wrong_admissions`, `abstained`, `accuracy`, `coverage`, `precision`,
    `slices`, `pairs` and `calibration`. For the gate rows it has `gate_cases`, `gate_candidates`,
    `chosen_gate`, and the two nearest misses: `best_sized_gate`, the most precise threshold that
    accepts enough answers, and `largest_error_free_gate`. `policy` repeats `precision` and
    `min_accepted`. With several entries, read each one's figures under `entries`.
    """
    from bench_pipeline.calibration.admission import HEADLINE, Requirement, diagnose
    from bench_pipeline.calibration.confidence_file import read_cases
    from bench_pipeline.files import writing
    from bench_pipeline.terminal.calibration import print_diagnoses

    required = Requirement(_precision(precision), min_accepted)
    entries = read_cases(path, partial(complain, "warning"))
    found = [diagnose(entries[name], required, name) for name in sorted(entries, key=str)]
    if not as_json:
        print_diagnoses(found, required)
        return
    # Confidences of different entries share no scale, so they are never pooled.
    top = dict.fromkeys(HEADLINE) | (vars(found[0]) if len(found) == 1 else {})
    print(writing.as_json(top | {"policy": required._asdict(), "entries": found}))


def _precision(text: str) -> float:
    from bench_pipeline.files.cells import fraction

    try:
        value = None if text.isalpha() else fraction(text)
    except ValueError:
        value = None
    if not value:
        fix = "Write a number above 0 and up to 1, such as 0.98 or 98%."
        raise InputError(f"--precision is {text!r}. {fix}")
    return value
