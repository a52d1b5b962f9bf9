"""The list of commands, grouped by the job that they do."""

from typing import Any

from typer.core import TyperGroup

JOBS = {
    "Run a benchmark": ("init", "doctor", "probe", "run", "ui"),
    "Read its results": ("leaderboard", "compare", "findings", "sql", "route"),
    "Look after its problems and sandboxes": ("corpus", "sandbox"),
    "Prove and publish": ("register", "submission", "bundle", "audit", "report", "publish"),
    "Work on files, with no project": ("grade", "rank", "calibrate"),
}


class ByJob(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    (name.ljust(width), self.commands[name].get_short_help_str(formatter.width))
                    for name in names
                )
