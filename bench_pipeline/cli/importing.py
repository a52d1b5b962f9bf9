"""`corpus import`."""

import shutil
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from bench_pipeline.cli.console import say
from bench_pipeline.cli.options import HERE, LanguageOption, ProjectOption
from bench_pipeline.errors import InputError, counted


def import_corpus(
    source: Annotated[
        str,
        typer.Argument(
            metavar="SOURCE",
            help="A path, or humaneval, humaneval-plus, humaneval-plus-mini, mbpp-plus or proofs.",
        ),
    ],
    folder: ProjectOption = HERE,
    suite_id: Annotated[
        str | None,
        typer.Option("--id", metavar="ID", help="The suite's id.", show_default="its name"),
    ] = None,
    language: LanguageOption = None,
    mirror: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Download a public data set from here instead."),
    ] = None,
) -> None:
    """Add a file, a folder or a public data set to bench.toml as a suite."""
    from bench_pipeline.authoring import importing
    from bench_pipeline.config.file import CONFIG_FILE
    from bench_pipeline.config.suites import Suite
    from bench_pipeline.corpus.formats import loading as formats
    from bench_pipeline.files import validated
    from bench_pipeline.files.atomic import replacing
    from bench_pipeline.project import Project

    project = Project.load(folder)
    settings = {"id": suite_id or importing.suite_id_for(source)}
    if settings["id"] in [suite.id for suite in project.config.suites]:
        raise InputError(
            f"{CONFIG_FILE} has a suite {settings['id']!r} already. Give another --id."
        )
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(source)
        if not path.exists() and source.lower() == importing.PROOFS.stem:
            path = importing.PROOFS
        elif not path.exists():
            path = importing.download(source.lower(), Path(scratch), mirror)
            credit = importing.KNOWN_SETS[source.lower()].credit
            say(f"Downloaded and checked {path.name}, by {credit}.")
        settings |= {"path": str(path), "format": formats.recognise(path)}
        settings |= {"language": language} if language else {}
        suite = validated(Suite, settings, path, None)
        problems = project.problems(suite)
        hashes = {
            name: formats.upstream_hash(suite, chosen)
            for name, chosen in (
                ("all", problems),
                ("held out", [each for each in problems if each.split == "held_out"]),
            )
            if chosen
        }
        settings["path"] = importing.bring_in(path, project.root).as_posix()
    config = (project.root / CONFIG_FILE).resolve()
    with replacing(config) as draft:  # half a table would break the whole file
        draft.write_bytes(config.read_bytes() + importing.suite_table(settings).encode())
        shutil.copymode(config, draft)
    found = f"{counted(len(problems), 'problem')} in {problems[0].language}, format {suite.format}"
    say(f"Added the suite {suite.id!r} to {CONFIG_FILE}: {found}.")
    for name, value in hashes.items():
        if value:
            say(f"problem_set_hash, {name}: {value}")
    if n_bare := sum(not problem.reference for problem in problems):
        bare = f"There is no reference for {counted(n_bare, 'problem')}"
        fix = " After a run, `corpus adopt` can supply them." * (suite.format == "native")
        say(f"{bare}, so scores will be labelled as uncontrolled.{fix}")
