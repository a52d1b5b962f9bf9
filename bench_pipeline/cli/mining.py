"""`corpus mine`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench_pipeline.cli.console import listening
from bench_pipeline.cli.options import HERE, JsonOption, ProjectOption, SandboxOption
from bench_pipeline.errors import counted

if TYPE_CHECKING:
    from bench_pipeline.authoring.mining import Mined


def mine(
    clone: Annotated[Path, typer.Argument(metavar="REPO", help="A clone of a Python project.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder of tasks to make or add to.")
    ],
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="The newest N commits that touch source and tests.",
            show_default="all",
        ),
    ] = None,
    issues: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Issue texts, to be the statements.")
    ] = None,
    rewrite: Annotated[
        str | None,
        typer.Option(
            metavar="ENTRY", help="Have this entry write the statements that have no issue."
        ),
    ] = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a repository's history into tasks. It continues where it stopped."""
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.night.commands import mining
    from bench_pipeline.project import project_at

    project = project_at(folder)
    settings = project.config.sandbox if project else Sandbox()
    settings = settings.model_copy(update={"backend": str(sandbox or settings.backend)})
    with listening() as listener:
        mined = mining.mine(project, clone, out, listener, limit, issues, rewrite, settings)
    print(json.dumps(_payload(mined), indent=2) if as_json else "\n".join(_lines(mined, out)))


def _payload(mined: "Mined") -> dict[str, Any]:
    tasks = [
        {"task_id": task["instance_id"], "fail_to_pass": task["FAIL_TO_PASS"]}
        | {key: task[key] for key in ("commit", "created_at", "tags")}
        for task in mined.tasks
    ]
    return vars(mined) | {"tasks": tasks, "losses": mined.losses}


def _lines(mined: "Mined", out: Path) -> Iterator[str]:
    from bench_pipeline.authoring.statements import GIVES_FIX_AWAY, NEEDS_UNGIVEN_NAME
    from bench_pipeline.terminal.losses import loss_lines

    yield f"Read {counted(mined.n_commits, 'commit')} of {mined.repository}"
    yield f"Touch source and tests: {mined.n_candidates:,}, of which {mined.n_tried_now:,} are new"
    yield f"Tasks: {len(mined.tasks):,}, in {out}"
    examples = {e["loss"]: f"{name[:10]}: {e['reason']}" for name, e in mined.rejected.items()}
    yield from loss_lines(mined.losses, examples)
    for tag in (GIVES_FIX_AWAY, NEEDS_UNGIVEN_NAME):
        if n_tagged := sum(tag in task["tags"] for task in mined.tasks):
            yield f"Tagged {tag}: {counted(n_tagged, 'task')}. Read their statements."
