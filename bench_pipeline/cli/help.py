"""What --help adds to the commands: the job that each belongs to, and examples."""

import re
from typing import Any

import typer
from typer.core import TyperGroup

JOBS = {
    "Run a benchmark": ("init", "doctor", "probe", "try", "run", "ui"),
    "Read its results": ("leaderboard", "compare", "diff", "findings", "sql", "route"),
    "Look after its problems, sandboxes and data": ("corpus", "sandbox", "warehouse"),
    "Prove and publish": ("register", "submission", "bundle", "audit", "report", "publish"),
    "Work on files, with no project": ("grade", "rank", "calibrate"),
}
EXAMPLES = {
    "init": ["my-bench", ". --github-actions", ". --language zig --like rust"],
    "doctor": ["--language rust"],
    "probe": ["--entry my-model --online"],
    "try": ["--entry my-model --limit 5"],
    "run": [
        "",
        "--entry my-model",
        "--from 2026-03-01 --to 2026-03-07",
        "--date 2026-03-01 --revise 'A wrong answers file.'",
    ],
    "ui": ["--port 3001"],
    "leaderboard": ["--window held_out", "--format csv"],
    "compare": [
        "tuned base --window held_out",
        "tuned tuned@2026-03-01 --margin 0.05",
        "a b --results results.csv",
    ],
    "diff": ["base tuned", "tuned@2026-03-01 tuned --json"],
    "findings": ["", "--all --out candidates"],
    "sql": ["", '"SELECT suite, entry, pass_at_1 FROM latest_leaderboard"'],
    "route train": ["--suite humaneval"],
    "route evaluate": ["--max-cost-usd 0.004"],
    "route pick": ["--local-only", "--policy cascade --max-cost-usd 0.004"],
    "route report": ["my-model fail"],
    "corpus import": ["humaneval-plus"],
    "corpus convert": ["HumanEval.jsonl.gz --out corpus/humaneval"],
    "corpus adopt": ["--suite starter-go"],
    "corpus list": ["--format csv"],
    "corpus split": [""],
    "corpus export": ["--out training.jsonl", "--as pairs --out pairs.jsonl"],
    "corpus add": ["total-price --signature 'total(prices: list[int]) -> int'"],
    "corpus mine": ["../my-repository --out corpus/mined --limit 50"],
    "corpus check": ["--against ../training-data"],
    "corpus fill": ["total-price"],
    "corpus harden": ["", "rank-league --write"],
    "corpus freeze": ["2026-q1 --split held_out"],
    "corpus rotate": [""],
    "corpus draft": ["--entry my-model --topic parsing --budget-usd 2"],
    "corpus health": [""],
    "corpus mark": ["rank-league drop-gems --regression"],
    "corpus erratum": ["rank-league --reason 'A case broke ties wrongly.'"],
    "sandbox build": ["--language rust"],
    "sandbox replay": ["--toolchain /usr/bin/python3.12"],
    "warehouse verify": [""],
    "warehouse push": ["/mnt/backup/my-bench", "s3://my-bucket/my-bench"],
    "warehouse pull": ["s3://my-bucket/my-bench"],
    "warehouse write-off": ["--reason 'A disk failed before the backup.'"],
    "warehouse discard": ["--entry my-model --reason 'Its proxy served the wrong model.'"],
    "register": ["--dry-run", "--withdraw old-model --reason 'Its provider retired it.'"],
    "submission": ["submissions/their-model.toml"],
    "bundle": ["--out evidence", "--out evidence --draft"],
    "audit": ["evidence --replay"],
    "report": ["--out paper"],
    "publish": ["huggingface --out release", "zenodo --out release --report paper --upload"],
    "grade": ["HumanEval.jsonl.gz samples.jsonl --out verdicts.jsonl"],
    "rank": ["results.csv --from 2024-01-01 --site site"],
    "calibrate": ["results.csv --precision 0.95"],
}


def examples_of(name: str) -> list[str]:
    return [f"bench-pipeline {name} {each}".strip() for each in EXAMPLES[name]]


def _summary(doc: str | None) -> str:
    """The first sentence, whole. A list of commands would otherwise cut it to fit one line."""
    return re.split(r"(?<=\.)\s", " ".join((doc or "").split()))[0]


def add_examples(app: typer.Typer, prefix: str = "") -> None:
    for command in app.registered_commands:
        assert command.callback
        lines = examples_of(prefix + (command.name or command.callback.__name__))
        command.epilog = "\n  ".join(["\b\nExample:", *lines])  # \b keeps the line breaks
        command.short_help = _summary(command.callback.__doc__)
    for group in app.registered_groups:
        assert group.typer_instance
        add_examples(group.typer_instance, f"{group.name} " if isinstance(group.name, str) else "")


class ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    (name.ljust(width), self.commands[name].get_short_help_str(formatter.width))
                    for name in names
                )
