"""What `try` and `diff` share: the offer to mark held-out problems, so that they can be read."""

import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.errors import abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.night.commands.inspection import Inspection

MarkOption = Annotated[
    bool,
    typer.Option(
        "--mark-regression",
        help="Show held-out problems too, and mark them as regression data, which held-out scores "
        "leave out.",
    ),
]


def offer_to_mark(
    inspection: "Inspection", problem_ids: Iterable[str], command: str, is_agreed: bool
) -> str | None:
    """Only a person at a terminal is asked. Returns what to say of any that stay hidden."""
    if not (hidden := sorted(filter(inspection.is_hidden, set(problem_ids)))):
        return None
    named = f"{counted(len(hidden), 'held-out problem')} ({abbreviated(hidden)})"
    if not is_agreed and sys.stdin.isatty() and sys.stderr.isatty():
        say(f"This includes {named}. If you read one, it stops counting towards held-out scores.")
        is_agreed = typer.confirm("Mark as regression data, and show the text?", err=True)
    if not is_agreed:
        return (
            f"Not shown: the text of {named}. To read it, add --mark-regression, which records "
            "each as regression data. Use --problem ID to choose some of them."
        )
    histories = inspection.mark(hidden, f"its answers were read with `{command}`")
    if marked := [name for name in hidden if not inspection.is_hidden(name)]:
        places = " and ".join(map(str, histories))
        say(f"Marked {counted(len(marked), 'problem')} as regression data, in {places}.")
    if left := [*filter(inspection.is_hidden, hidden)]:
        complain("warning", f"not in today's corpus, so not marked or shown: {abbreviated(left)}.")
    return None
