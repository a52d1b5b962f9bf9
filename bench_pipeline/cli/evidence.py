"""`bundle` and `audit`."""

from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import (
    HERE,
    JsonOption,
    NightOption,
    ProjectOption,
    ReposOption,
    SandboxOption,
)
from bench_pipeline.errors import BenchError, InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.bundles.audit import Audit
    from bench_pipeline.bundles.bundle import Bundle
    from bench_pipeline.bundles.replay import Replay

app = typer.Typer()
_MOST_FAULTS = 40


@app.command()
def bundle(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the public bundle.")],
    folder: ProjectOption = HERE,
    night: NightOption = None,
    draft: Annotated[
        bool,
        typer.Option("--draft", help="Mark it as a draft, and write it even if checks fail."),
    ] = False,
    private: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write the private bundle, with held-out text."),
    ] = None,
) -> None:
    """Write a folder from which anyone can recompute a night's results, and print its digest."""
    from bench_pipeline.bundles.audit import require_sound
    from bench_pipeline.bundles.bundle import require_outside_bundles
    from bench_pipeline.files import resolved
    from bench_pipeline.night.commands.bundling import night_bundles
    from bench_pipeline.night.outgoing import search_beside
    from bench_pipeline.project import Project, parse_date

    project = Project.load(folder)
    for public in (out, project.site) if private else ():
        if private and private.resolve().is_relative_to(public.resolve()):
            raise InputError(f"{public} is public. Put the private bundle outside it.")
    if private and resolved(out).is_relative_to(resolved(private)):
        raise InputError(f"{private} would fail its audit with {out} in it. Name two folders.")
    for place in filter(None, (out, private)):
        require_outside_bundles(resolved(place).parent)  # a bundle at the place itself is replaced
    bundles = night_bundles(project, parse_date(night) if night else None, draft)
    search_beside(project, bundles.public).require_clean(bundles.public.files.items())
    require_sound(bundles.public).write(out)
    if private:
        require_sound(bundles.private).write(private)
    for each in bundles.public.checklist:
        say(f"ok  {each.check}" if each.passed else f"NO  {each.check}: {each.reason}")
    kind = "draft bundle" if draft else "bundle"
    say(f"Wrote the {kind} of {bundles.public.manifest.run_date} to {out}. Its digest is:")
    print(bundles.public.digest)


@app.command()
def audit(
    path: Annotated[Path, typer.Argument(metavar="DIR", help="A folder that `bundle` wrote.")],
    replay: Annotated[
        bool, typer.Option("--replay", help="Also regrade the bundle's answers in a sandbox.")
    ] = False,
    private: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also check its private bundle, and replay from that."),
    ] = None,
    repos: ReposOption = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a bundle's digests, recompute its figures, and list its wrong answers.

    It needs no project, and never runs the bundle's own script. --replay takes limits from
    the bundle, and languages from --project if there is one.
    """
    from bench_pipeline.bundles.audit import LIMITS, audit_of, read_bundle, script
    from bench_pipeline.files import writing

    given, bound = read_bundle(path), read_bundle(private) if private else None
    report = audit_of(given, bound)
    replayed = _replay(bound or given, folder, sandbox, repos) if replay and report.passed else None
    if replayed:
        found = replayed.faults
        report = replace(report, passed=not found, failures=found, n_replayed=replayed.n_answers)
    if as_json:
        print(writing.as_json(report))
    elif report.passed:
        _show(given, report, replayed)
    if faults := report.failures:
        lines = [f"  {fault}" for fault in faults[:_MOST_FAULTS]]
        raise BenchError("\n".join([f"{path} fails {counted(len(faults), 'check')}:", *lines]))
    if given.files["recompute.py"] != script().encode():
        complain("warning", "its recompute.py differs from this release's. Read it before running.")
    say(LIMITS)


def _replay(given: "Bundle", folder: Path, sandbox: str | None, repos: Path | None) -> "Replay":
    from bench_pipeline.bundles.replay import replay
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.project import languages_at, project_at
    from bench_pipeline.tasks.kind import Sources
    from bench_pipeline.tasks.registry import sources_in

    project = project_at(folder)
    settings = project.config.sandbox if project else Sandbox()
    # A stranger's answers run with no sandbox only if this very command says so.
    backend = sandbox or ("auto" if settings.backend == "none" else settings.backend)

    def sources(suite: str) -> Sources:
        own = sources_in(project, suite) if project else Sources()
        return own._replace(repos=repos or own.repos)

    with listening() as listener:
        chosen = settings.model_copy(update={"backend": str(backend)})
        return replay(given, languages_at(folder), chosen, listener, sources)


def _show(given: "Bundle", report: "Audit", replayed: "Replay | None") -> None:
    from bench_pipeline.terminal import tables as terminal

    manifest, by_entry = given.manifest, defaultdict(list)
    for error in report.errors:
        by_entry[error.suite, error.entry].append(error)
    rows = [
        (
            *key,
            len(own),
            ", ".join(f"{n} {how}" for how, n in Counter(e.outcome for e in own).most_common()),
            abbreviated([*dict.fromkeys(each.problem_id for each in own)], 3),
        )
        for key, own in by_entry.items()
    ]
    if rows:
        terminal.print_rows(("Suite", "Entry", "Failed", "Outcomes", "Problems"), rows)
        terminal.print_line("--json lists every failed answer.\n")
    kind = f"{'DRAFT ' if manifest.is_draft else ''}{manifest.kind} bundle"
    lines = [
        f"Passed: the {kind} of {manifest.name}, {manifest.run_date}.",
        f"{len(given.files)} files and {counted(report.n_figures, 'figure')} agree.",
        *report.notes,
        f"Digest {given.digest}",
    ]
    if (summary := given.board.registration) and summary.signing_key:
        lines.append(f"Key    {summary.signing_key}")
    if replayed:
        n_all, other = len(given.observations), replayed.n_other_failure
        lines += [
            f"Replayed {replayed.n_answers:,} of {counted(n_all, 'answer')}, and each passes or "
            f"fails as before{f'; {other:,} fail in another way' if other else ''}.",
            *replayed.platforms,
        ]
    terminal.print_line("\n".join(lines))
