"""Answers to read in a terminal: a trial's, and those of two sides next to each other."""

from collections.abc import Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

from bench_pipeline.board.answers import shortened
from bench_pipeline.board.read_answers import Diff, Flip, FlipSide, TriedAnswer
from bench_pipeline.errors import counted
from bench_pipeline.terminal.plain import plain_console, plain_table, plain_text

# In a pipe, one long line would otherwise push the other side out of sight.
_WIDEST_SIDE = 80
# Or one runaway answer would fill the screen.
_MOST_LINES = 25


def print_tried(answers: Sequence[TriedAnswer]) -> None:
    console = plain_console()
    for each in answers:
        title = f"== {each.entry} on {each.problem_id} ({each.suite})"
        console.print(plain_text(title + ", held out" * each.is_hidden, "bold"))
        ending = "" if each.finish_reason in (None, "stop") else f" (ended: {each.finish_reason})"
        _section(console, "Problem" if each.is_recorded else "Prompt", each.prompt)
        _section(console, f"Reply{ending}", each.reply)
        if (each.code or "").strip() != (each.reply or "").strip():  # an agent's reply is its diff
            _section(console, "Code", each.code)
        _section(console, "Output", each.log or None)
        console.print(plain_text(f"-- Verdict: {each.outcome}", _colour(each.outcome)))
        if each.detail:
            console.print(plain_text(_indented(each.detail)), soft_wrap=True)
        console.print()


def _section(console: Console, name: str, text: str | None) -> None:
    if text is not None:
        console.print(plain_text(f"-- {name}", "cyan"))
        console.print(plain_text(_indented(text)), soft_wrap=True)


def _indented(text: str) -> str:
    """So that no line of a model's can pass for one of ours."""
    return "\n".join(f"   {line}".rstrip() for line in _lines(text))


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").strip("\n").expandtabs(4).split("\n")


def _colour(outcome: str | None) -> str:
    return "green" if outcome == "pass" else "red"


def print_diff(diff: Diff, is_in_full: bool) -> None:
    console = plain_console()
    flips = [("lost", each) for each in diff.lost] + [("gained", each) for each in diff.gained]
    for change, flip in (each for each in flips if not each[1].is_hidden):
        console.print(plain_text(f"== {change}: {flip.problem_id} ({flip.suite})", "bold"))
        _side_by_side(console, diff, flip, is_in_full)
        console.print()
    if flips:
        table = plain_table()
        for name in ("Change", "Suite", "Problem", diff.a, diff.b, "Note"):
            table.add_column(plain_text(name), overflow="fold")
        for change, flip in flips:
            notes = ["held out"] * flip.is_held_out + ["changed"] * (not flip.is_same_problem)
            cells = change, flip.suite, flip.problem_id, _result(flip.a), _result(flip.b)
            table.add_row(*map(plain_text, (*cells, ", ".join(notes))))
        _print_trimmed(console, table)
        console.print()
    total = (
        f"From {diff.a} to {diff.b}: {len(diff.gained):,} gained and {len(diff.lost):,} lost, "
        f"of {counted(diff.n_compared, 'problem')}."
    )
    if diff.n_unshared:
        total += f" Left out because only one side has a graded answer: {diff.n_unshared:,}."
    console.print(plain_text(total), soft_wrap=True)


def _result(side: FlipSide) -> str:
    is_single = side.n_samples == 1 and side.outcome
    return str(side.outcome) if is_single else f"{side.n_passed} of {side.n_samples}"


def _side_by_side(console: Console, diff: Diff, flip: Flip, is_in_full: bool) -> None:
    table, columns = plain_table(), []
    for label, side in ((diff.a, flip.a), (diff.b, flip.b)):
        which = f" (sample {side.sample}; {_result(side)} passed)" if side.n_samples > 1 else ""
        heading = plain_text(f"{label}: {side.outcome}{which}", _colour(side.outcome))
        table.add_column(heading, overflow="fold", max_width=_WIDEST_SIDE)
        lines = _lines(shortened(side.code or ""))
        if not is_in_full and len(lines) > _MOST_LINES + 1:
            rest = f"[{len(lines) - _MOST_LINES:,} more lines: add --problem {flip.problem_id}]"
            lines[_MOST_LINES:] = [rest]
        columns.append(plain_text("\n".join(lines)))
        if side.detail and side.outcome != "pass":
            failure = f"{label} fails:\n{_indented(side.detail)}"
            console.print(plain_text(failure), soft_wrap=True)
    table.add_row(*columns)
    _print_trimmed(console, table)


def _print_trimmed(console: Console, table: Table) -> None:
    """Rich pads every line to the table's width."""
    for segments in console.render_lines(table, pad=False):
        line = Text.assemble(*((each.text, each.style or "") for each in segments))
        line.rstrip()
        console.print(line, soft_wrap=True)
