"""`bundle` and `audit`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from bench_pipeline.cli.console import complain, listening, say
from bench_pipeline.cli.options import HERE, JsonOption, NightOption, ProjectOption, SandboxOption
from bench_pipeline.errors import BenchError, InputError, abbreviated, counted

if TYPE_CHECKING:
    from bench_pipeline.bundles.audit import Replay
    from bench_pipeline.bundles.bundle import Bundle

app = typer.Typer()
_MOST_FAULTS = 40


@app.command()
def bundle(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the public bundle.")],
    folder: ProjectOption = HERE,
    night: NightOption = None,
    draft: Annotated[
        bool,
        typer.Option("--draft", help="Write it whatever the checklist says, marked as a draft."),
    ] = False,
    private: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write the private one, with held-out problems."),
    ] = None,
) -> None:
    """Write a night's evidence, for anyone to recompute, and print its digest."""
    from bench_pipeline.bundles.contents import night_bundles, require_sound
    from bench_pipeline.project import Project, parse_date

    project = Project.load(folder)
    for public in (out, project.site) if private else ():
        if private and private.resolve().is_relative_to(public.resolve()):
            raise InputError(f"{public} is public. Put the private bundle outside it.")
    bundles = night_bundles(project, parse_date(night) if night else None, draft)
    require_sound(bundles.public).write(out)
    if private:
        require_sound(bundles.private).write(private)
    for check in bundles.public.json("checklist.json"):
        name = check["check"]
        say(f"ok  {name}" if check["passed"] else f"NO  {name}: {check['reason']}")
    kind = "draft bundle" if draft else "bundle"
    say(f"Wrote the {kind} of {bundles.public.manifest['run_date']} to {out}. Its digest is:")
    print(bundles.public.digest)


@app.command()
def audit(
    path: Annotated[Path, typer.Argument(metavar="DIR", help="A bundle.")],
    replay: Annotated[
        bool, typer.Option("--replay", help="Grade the disclosed answers again, in a sandbox.")
    ] = False,
    private: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Check its private bundle too, and replay from that."),
    ] = None,
    folder: ProjectOption = HERE,
    sandbox: SandboxOption = None,
    as_json: JsonOption = False,
) -> None:
    """Check a bundle's digests, recompute its figures, and list its wrong answers.

    It needs no project, and never runs the bundle's own script. --replay takes languages and
    limits from --project, if there is one.
    """
    from bench_pipeline.bundles.audit import binding_faults, wrong_answers
    from bench_pipeline.bundles.bundle import Bundle
    from bench_pipeline.files import writing
    from bench_pipeline.recompute import script
    from bench_pipeline.recompute.main import LIMITS, notes_on

    given, bound = Bundle.read(path), private and Bundle.read(private)
    faults = given.faults or [*(binding_faults(given, bound) if bound else ())]
    replayed = _replay(bound or given, folder, sandbox) if replay and not faults else None
    report: dict[str, Any] = {
        "passed": not (faults := [*faults, *(replayed.faults if replayed else ())]),
        "failures": faults,
        "digest": None if given.faults else given.digest,
        "is_draft": None if given.faults else given.manifest["is_draft"],
        "notes": [] if given.faults else notes_on(given.files),
        "n_figures": given.recomputation[1],
        "n_replayed": replayed and replayed.n_answers,
        "errors": [] if given.faults else wrong_answers(given),
    }
    if as_json:
        print(writing.as_json(report))
    elif not faults:
        _show(given, report, replayed)
    if faults:
        lines = [f"  {fault}" for fault in faults[:_MOST_FAULTS]]
        raise BenchError("\n".join([f"{path} fails {counted(len(faults), 'check')}:", *lines]))
    if given.files["recompute.py"] != script().encode():
        complain("warning", "its recompute.py is not this release's. Read it before you run it.")
    say(LIMITS)


def _replay(given: "Bundle", folder: Path, sandbox: str | None) -> "Replay":
    from bench_pipeline.bundles.audit import replay
    from bench_pipeline.config.sandbox import Sandbox
    from bench_pipeline.project import languages_at, project_at

    project = project_at(folder)
    # A stranger's answers run with no sandbox only if this very command says so.
    backend = sandbox or (project.config.sandbox.backend if project else "auto").replace(
        "none", "auto"
    )
    settings = project.config.sandbox if project else Sandbox()
    with listening() as listener:
        chosen = settings.model_copy(update={"backend": str(backend)})
        return replay(given, languages_at(folder), chosen, listener)


def _show(given: "Bundle", report: dict[str, Any], replayed: "Replay | None") -> None:
    from bench_pipeline.terminal import tables as terminal

    manifest, by_entry = given.manifest, defaultdict(list)
    for error in report["errors"]:
        by_entry[error["suite"], error["entry"]].append(error)
    rows = [
        (
            *key,
            len(own),
            ", ".join(f"{n} {how}" for how, n in Counter(e["outcome"] for e in own).most_common()),
            abbreviated([*dict.fromkeys(each["problem_id"] for each in own)], 3),
        )
        for key, own in by_entry.items()
    ]
    if rows:
        terminal.print_rows(("Suite", "Entry", "Wrong", "How", "On"), rows)
        terminal.print_line("--json lists every one.\n")
    kind = f"{'DRAFT ' if manifest['is_draft'] else ''}{manifest['kind']} bundle"
    lines = [
        f"Passed: the {kind} of {manifest['name']}, {manifest['run_date']}.",
        f"{len(given.files)} files and {counted(report['n_figures'], 'figure')} agree.",
        *report["notes"],
        f"Digest {given.digest}",
    ]
    if key := given.json("leaderboard.json")["registration"]["signing_key"]:
        lines.append(f"Key    {key}")
    if replayed:
        n_all, other = len(given.json("observations.jsonl")), replayed.n_other_failure
        lines += [
            f"Replayed {replayed.n_answers:,} of {counted(n_all, 'answer')}, and each passes or "
            f"fails as before{f'; {other:,} fail in another way' if other else ''}.",
            *replayed.platforms,
        ]
    terminal.print_line("\n".join(lines))
