"""Trying a sandbox, and trying a language's profile on answers whose verdicts are known."""

from collections.abc import Iterable
from copy import copy
from typing import Literal, NamedTuple

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.profiled import ProfiledLanguage
from bench_pipeline.languages.self_test import Probe, probes
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.tasks.kind import Job
from bench_pipeline.verification import backends
from bench_pipeline.verification.batches import GUEST_PACKAGE
from bench_pipeline.verification.grader import Grader, open_grader

_CPU_S = 30.0
_ROOMIER_MB = (4096, 65_536)


class Readiness(NamedTuple):
    status: Literal["ok", "absent", "failed"]
    lines: list[str]


def sandbox_readiness(name: str, language: Language) -> Readiness:
    try:
        backend = backends.backend(name, language, Sandbox())
        backend.start(GUEST_PACKAGE).close()
    except SandboxError as error:
        return Readiness("absent", [f"{error}", f"Fix: {backends.FIXES[name]}."])
    return Readiness("ok", [str(backend.platform)])


def language_readiness(
    language: Language, settings: Sandbox, progress: Progress = no_progress
) -> Readiness:
    try:
        if not language.settings.image:
            language.toolchain()
    except InputError as error:
        return Readiness("absent", [str(error)])
    try:
        tried = [*probes(language)]
        with open_grader(language, settings) as grader:
            faults = failed_probes(grader, tried, progress, with_programs=True)
        cause = _why_it_will_not_start(language, settings, tried[0]) if faults else []
    except BenchError as error:
        return Readiness("failed", [str(error)])
    summary = f"{grader.platform}: {len(tried) - len(faults)} of {len(tried)} self-tests pass"
    return Readiness("failed" if faults else "ok", [summary, *cause, *_briefly(faults)])


def _briefly(faults: list[str]) -> list[str]:
    """One mistake in a profile fails most self-tests, so only the first has its program and log."""
    return [*faults[:1], *(each.partition("\n")[0] for each in faults[1:])]


def _why_it_will_not_start(language: Language, settings: Sandbox, simplest: Probe) -> list[str]:
    """A runtime such as the JVM reserves far more address space than it fills, and says little."""
    for reserved_mb in (language.reserved_mb, *_ROOMIER_MB):
        roomy = copy(language)
        roomy.reserved_mb = reserved_mb
        with open_grader(roomy, settings) as grader:
            if not failed_probes(grader, [simplest]):
                fix = f"Set reserved_mb = {reserved_mb} under [toolchain]."
                is_cause = reserved_mb > language.reserved_mb
                return [f"Its runtime needs more address space to start. {fix}"] * is_cause
    return []


def _program(language: Language, probe: Probe) -> str:
    around = isinstance(language, ProfiledLanguage) and language.check(probe.problem).get("around")
    lines = (probe.code.join(around) if around else probe.code).rstrip().split("\n")
    return "\nIts program was:" + "".join(f"\n{n:4} {e}" for n, e in enumerate(lines, start=1))


def failed_probes(
    grader: Grader,
    tried: Iterable[Probe],
    progress: Progress = no_progress,
    with_programs: bool = False,
) -> list[str]:
    tried = [*tried]
    verdicts = grader.grade([Job(probe.problem, probe.code, _CPU_S) for probe in tried], progress)
    faults = []
    for probe, verdict in zip(tried, verdicts, strict=True):
        if verdict.outcome not in probe.outcomes:
            said = f"{verdict.detail}\n{verdict.log}".strip()[:1000]
            fault = f'The self-test "{probe.claim}" ended in {verdict.outcome}: {said}'
            faults.append(fault + (_program(grader.language, probe) if with_programs else ""))
        elif probe.outcomes == ("compile_error",) and not verdict.diagnostics:
            faults.append(f"[diagnostics] finds no message in:\n{verdict.log[:1000]}")
    return faults
