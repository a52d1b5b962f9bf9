"""`sandbox build` and `sandbox replay`."""

from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import listening, say
from bench_pipeline.cli.options import (
    HERE,
    Format,
    FormatOption,
    LanguageOption,
    NightOption,
    ProjectOption,
    SandboxOption,
)
from bench_pipeline.errors import BenchError, InputError, counted

app = typer.Typer(
    help="Build a Docker image, or regrade a night on another one.", no_args_is_help=True
)

ToolchainOption = Annotated[
    Path | None,
    typer.Option(metavar="PROGRAM", help="The language's compiler or interpreter on this host."),
]


@app.command()
def build(
    folder: ProjectOption = HERE,
    language: LanguageOption = "python",
    toolchain: ToolchainOption = None,
) -> None:
    """Build a Docker image from this host's toolchain, and print its id."""
    from bench_pipeline.config.sandbox import LanguageSettings
    from bench_pipeline.project import languages_at
    from bench_pipeline.sandbox.containers import DockerBackend
    from bench_pipeline.verification.backends import host_toolchain
    from bench_pipeline.verification.batches import GUEST_PACKAGE

    languages, language = languages_at(folder), language or "python"
    if toolchain:
        languages = languages.using(language, LanguageSettings(toolchain=toolchain.absolute()))
    chosen = languages[language]
    backend = DockerBackend(host_toolchain(chosen), chosen.version_command, memory_mb=0)
    backend.start(GUEST_PACKAGE).close()
    print(backend.platform.image_id)
    say(
        f"Built {backend.image_name} with {backend.platform.toolchain_version}. "
        f"To pin it, add to bench.toml:\n\n"
        f'  [language.{language}]\n  image = "{backend.platform.image_id}"'
    )


@app.command()
def replay(
    folder: ProjectOption = HERE,
    night: NightOption = None,
    sandbox: SandboxOption = None,
    image: Annotated[
        str | None, typer.Option(metavar="NAME", help="The Docker image to grade in.")
    ] = None,
    toolchain: ToolchainOption = None,
    language: LanguageOption = None,
    record: Annotated[
        bool, typer.Option("--record", help="Store a finding if any verdict differs.")
    ] = False,
    output: FormatOption = Format.TABLE,
) -> None:
    """Grade a night's answers again, and list the verdicts that differ.

    No verdict is stored, and no cached one is used. The exit status is 1 if any differs.
    """
    from bench_pipeline.cli.query import show_rows
    from bench_pipeline.config.sandbox import LanguageSettings
    from bench_pipeline.night.commands.replay import Disagreement, replay_night
    from bench_pipeline.project import Project, parse_date

    if image and toolchain:
        raise InputError("give either --image or --toolchain, not both.")
    project = Project.load(folder, sandbox or ("docker" if image else None))
    other = LanguageSettings(image=image, toolchain=toolchain and toolchain.absolute())
    with listening() as listener:
        replayed = replay_night(
            project,
            parse_date(night) if night else None,
            language,
            other if image or toolchain else None,
            listener,
        )
    for first, second in replayed.platforms.values():
        say(f"First graded with {first}\nReplayed with     {second}")
    if replayed.disagreements or output != Format.TABLE:
        show_rows(Disagreement._fields, replayed.disagreements, output)
    if record:
        from bench_pipeline.night.commands.replay import record_replay
        from bench_pipeline.warehouse.database import rebuild
        from bench_pipeline.warehouse.opening import open_warehouse

        if found := record_replay(warehouse := open_warehouse(project), replayed):
            rebuild(warehouse)
        say(f"Recorded {counted(len(found), 'new finding')}.")
    total = counted(replayed.n_verdicts, "verdict")
    if replayed.disagreements:
        raise BenchError(f"{len(replayed.disagreements):,} of {total} differ.")
    say(f"All {total} agree.")
