"""`publish`."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, say
from bench_pipeline.cli.options import HERE, NightOption, ProjectOption
from bench_pipeline.errors import InputError, counted

if TYPE_CHECKING:
    from bench_pipeline.releases.release import Release, Staged
    from bench_pipeline.releases.targets import Target

app = typer.Typer()


class TargetName(StrEnum):
    HUGGINGFACE = "huggingface"
    ZENODO = "zenodo"
    SOFTWARE_HERITAGE = "software-heritage"
    EVERY_EVAL_EVER = "every-eval-ever"


_NEXT = {
    ("zenodo", "draft"): "Look it over, then add --final to publish it. That cannot be undone.",
    ("software-heritage", "pending"): "Run the same command later to get the identifier.",
    ("every-eval-ever", "pending"): "The datastore's maintainers decide whether to merge it.",
}


@app.command()
def publish(
    name: Annotated[
        TargetName,
        typer.Argument(
            metavar="TARGET",
            case_sensitive=False,
            help="huggingface, zenodo, software-heritage or every-eval-ever.",
        ),
    ],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to stage the release.")],
    folder: ProjectOption = HERE,
    night: NightOption = None,
    bundle: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Release this public bundle, not a night."),
    ] = None,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="huggingface, zenodo: add a report of the same bundle."),
    ] = None,
    upload: Annotated[
        bool, typer.Option("--upload", help="Send it. Without this, nothing leaves the machine.")
    ] = False,
    eval_results: Annotated[
        bool, typer.Option("--eval-results", help="huggingface: also stage .eval_results files.")
    ] = False,
    production: Annotated[
        bool, typer.Option("--production", help="zenodo: use zenodo.org, instead of its sandbox.")
    ] = False,
    final: Annotated[
        bool, typer.Option("--final", help="zenodo: publish the deposit. It cannot be undone.")
    ] = False,
) -> None:
    """Stage a night's results for Hugging Face or an archive, and optionally upload them.

    With no --date, --upload sends the night that is staged in --out, or else the latest night.
    """
    for flag, is_given, targets in (
        ("--report", report, ("huggingface", "zenodo")),
        ("--eval-results", eval_results, ("huggingface",)),
        ("--production", production, ("zenodo",)),
        ("--final", final, ("zenodo",)),
    ):
        if is_given and name not in targets:
            raise InputError(f"{flag} is for {' and '.join(targets)}. Leave it out.")
    if (production or final) and not upload:
        raise InputError(f"{'--final' if final else '--production'} needs --upload as well.")
    if bundle and night:
        raise InputError("give either --bundle or --date, not both.")

    from bench_pipeline.bundles.bundle import require_outside_bundles
    from bench_pipeline.night.commands.releasing import (
        bundle_release,
        night_release,
        release_to_upload,
        searched_staging,
    )
    from bench_pipeline.project import Project, parse_date, project_at
    from bench_pipeline.releases.staging import write_staged
    from bench_pipeline.releases.targets import Target, require_uploadable

    require_outside_bundles(out)
    target = Target(name.value, eval_results, production, final)
    if bundle:
        release = bundle_release(bundle, project := project_at(folder), report)
    elif upload and not night:
        release = release_to_upload(project := Project.load(folder), target, out, report)
    else:
        day = parse_date(night) if night else None
        release = night_release(project := Project.load(folder), day, report)
    staged = searched_staging(target, release, project, upload, partial(complain, "warning"))
    write_staged(out, target.name, release, staged)
    say(f"Staged version {release.version} in {out}: {counted(len(staged.files), 'file')}.")
    if upload:
        require_uploadable(release, staged)
        _upload(target, release, staged, folder)
    else:
        _say_what_is_left(release, staged)


def _say_what_is_left(release: "Release", staged: "Staged") -> None:
    if release.is_draft:
        say("\n  ".join(["It is marked as a DRAFT, and cannot be uploaded.", *release.blockers]))
    if staged.missing:
        say("\n  ".join(["An upload needs these in bench.toml:", *staged.missing]))
    is_ready = not release.is_draft and not staged.missing
    say(f"Nothing was sent.{' Add --upload to send it.' * is_ready}")


def _upload(target: "Target", release: "Release", staged: "Staged", folder: Path) -> None:
    from bench_pipeline.night.commands.releasing import send_release
    from bench_pipeline.warehouse import database
    from bench_pipeline.warehouse.opening import open_warehouse

    warehouse = open_warehouse(folder)
    try:
        receipts = send_release(target, release, staged, warehouse, say)
    finally:
        database.rebuild(warehouse)
    for receipt in receipts:
        lines = [
            f"{receipt.state.title()}: {receipt.url}",
            receipt.concept_doi and f"The concept DOI is {receipt.concept_doi}.",
            _NEXT.get((target.name, receipt.state)),
        ]
        say("\n".join(filter(None, lines)))
        print(receipt.identifier or receipt.url)
