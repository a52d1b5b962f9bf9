"""`init` and `ui`."""

import os
import shlex
import shutil
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import say
from bench_pipeline.cli.options import HERE, ProjectOption

# `dagster dev` tells people to use `dg`, which starts the same services and is not installed.
_NO_ADVICE_ON_DG = "ignore:Function `dev_command` is superseded"


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new folder.")],
    github_actions: Annotated[
        bool,
        typer.Option(
            "--github-actions",
            help="Add a workflow that runs nightly and deploys the site. DIR may be a project.",
        ),
    ] = False,
    language: Annotated[
        str | None,
        typer.Option(
            metavar="ID", help="Write only a profile for a new language, in DIR/languages."
        ),
    ] = None,
    like: Annotated[
        str, typer.Option(metavar="ID", help="The shipped profile that --language copies.")
    ] = "lua",
) -> None:
    """Create a project with sample problems and answers, ready to run."""
    from bench_pipeline.scaffold import write_starter, write_workflow

    needs_project = github_actions and not (folder / "bench.toml").is_file()
    if needs_project or not (github_actions or language):
        write_starter(folder)
        go_there = "" if folder == Path() else f"  cd {shlex.quote(str(folder))}\n"
        say(f"Wrote a starter project. Next:\n\n{go_there}  bench-pipeline run")
    if language:
        from bench_pipeline.languages.registry import write_profile

        check = f"Edit it, then test it with `bench-pipeline doctor --language {language}`."
        say(f"Wrote {write_profile(folder, language, like)}, as a copy of {like}'s. {check}")
    if github_actions:
        from bench_pipeline.project import Project

        path = write_workflow(folder, Project.load(folder).config.benchmark.schedule)
        say(f"Wrote {path}. Its first lines say what to set on GitHub.")


def ui(
    folder: ProjectOption = HERE,
    port: Annotated[int, typer.Option(min=1, max=65535, help="The port on 127.0.0.1.")] = 3000,
) -> None:
    """Start Dagster's web UI and its nightly schedule.

    It shows the runs of `run` too. Nights that were due while it was stopped are not started.
    """
    from bench_pipeline.orchestration.build import build_definitions
    from bench_pipeline.orchestration.home import open_instance
    from bench_pipeline.project import Project
    from bench_pipeline.scaffold import starter_folder

    project = Project.load(folder)
    build_definitions(project)  # so that a mistake is one message here, and not a page there
    with open_instance(project) as instance:
        home = Path(instance.root_directory)
    # From the project's folder, Dagster would warn that the dagster.yaml there goes unused.
    os.environ["DAGSTER_HOME"] = str(home)
    os.chdir(home)
    if not os.path.lexists(keys := home / ".env"):  # Dagster reads it from the working folder
        keys.symlink_to(Path("..", keys.name))
    workspace = project.root / "workspace.yaml"
    if not workspace.exists():
        shutil.copyfile(starter_folder() / workspace.name, workspace)
    say(f"Starting Dagster at http://127.0.0.1:{port}. Stop it with Ctrl-C.")
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # a background job would otherwise ignore it
    python = [sys.executable, "-W", _NO_ADVICE_ON_DG]
    address = ["--host", "127.0.0.1", "--port", str(port)]
    os.execv(sys.executable, [*python, "-m", "dagster", "dev", "-w", str(workspace), *address])
