"""Findings for a terminal."""

from collections.abc import Iterator, Sequence

from rich.padding import Padding
from rich.text import Text

from bench_pipeline.errors import counted
from bench_pipeline.findings.records import Decided, short_id, significance
from bench_pipeline.tables.findings import FindingRow
from bench_pipeline.terminal.plain import plain_console, plain_text

_COLOURS = {"publish": "bold green", "ask_for_evidence": "bold", "abstain": "bold red"}


def print_findings(findings: Sequence[Decided]) -> None:
    console = plain_console()
    for finding, decision in findings:
        colour = "cyan" if finding.about == "models" else "yellow"
        kind = finding.kind.replace("_", " ").capitalize()
        place = f"  {finding.run_date}  {short_id(finding)}"
        console.print(Text.assemble((kind, f"bold {colour}"), (place, "dim")))
        if any(check.name == "intact" for check in decision.lacking):
            warning = Text("Out of date: a night that it is based on has changed.", "bold red")
            console.print(Padding.indent(warning, 2))
        for line in (
            plain_text(finding.summary),
            *(plain_text(each, "dim") for each in _notes(finding)),
        ):
            console.print(Padding.indent(line, 2))
        said = Text(decision.decision.replace("_", " ").capitalize(), _COLOURS[decision.decision])
        console.print(Padding.indent(said, 2))
        for reason in decision.reasons:
            console.print(Padding.indent(plain_text(reason), 4))
        console.print()


def _notes(finding: FindingRow) -> Iterator[str]:
    if sentence := significance(finding):
        yield sentence
    parts = [f"{finding.n_held_out:,} held out"]
    if finding.n_post_cutoff is not None:
        parts.append(f"{finding.n_post_cutoff:,} after every cutoff")
    elif finding.entries:
        parts.append("a training cutoff is unknown")
    nights, problems = counted(len(finding.nights), "night"), finding.n_problems
    yield f"It is based on {nights} and {counted(problems, 'problem')} ({', '.join(parts)})."
