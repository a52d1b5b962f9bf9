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

_A_PROFILE_MAY_FIX = {
    *("no_profile", "no_interpreter", "unresolvable", "build_fails"),
    *("tests_do_not_run", "reference_fails", "over_a_limit"),
}


def mine(
    clone: Annotated[Path, typer.Argument(metavar="REPO", help="A clone of a Python project.")],
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="The folder of tasks to create or add to.")
    ],
    limit: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            help="Try only the newest N commits that change both source and tests.",
            show_default="all",
        ),
    ] = None,
    issues: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE",
            help="Issues to use as statements: a table or JSON lines, with `number` or `commit`, "
            "and `title`, `body` or `text`.",
        ),
    ] = None,
    rewrite: Annotated[
        str | None,
        typer.Option(
            metavar="ENTRY",
            help="Have this entry write the statement of each task that has no issue. The calls "
            "count against today's budget.",
        ),
    ] = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Turn a repository's commits into tasks.

    A commit becomes a task if one of its tests fails before it and passes after it. Running the
    command again tries only new commits, and those that failed to install or whose profile changed.
    """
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
    from bench_pipeline.authoring import statements
    from bench_pipeline.config.replay import PROFILES_FILE
    from bench_pipeline.terminal.losses import loss_lines

    n_earlier = mined.n_candidates - mined.n_tried_now
    earlier = f" ({n_earlier:,} tried before)" if n_earlier else ""
    yield f"Read {counted(mined.n_commits, 'commit')} of {mined.repository}"
    yield f"Commits that change both source and tests: {mined.n_candidates:,}{earlier}"
    yield f"Tasks: {len(mined.tasks):,}, in {out}"
    examples = {e["loss"]: f"{name[:10]}: {e['reason']}" for name, e in mined.rejected.items()}
    yield from loss_lines(mined.losses, examples)
    if mined.losses.keys() & _A_PROFILE_MAY_FIX:
        yield f"If tests need other packages or another command, say so in {out / PROFILES_FILE}."
    if n := sum(task["provenance"] == statements.FROM_MESSAGE for task in mined.tasks):
        yield f"Statements that are only a commit message: {n:,}. See --issues and --rewrite."
    for tag, meaning in statements.TAGS.items():
        if n := sum(tag in task["tags"] for task in mined.tasks):
            yield f"Tagged {tag}: {counted(n, 'task')}, whose {meaning}."
