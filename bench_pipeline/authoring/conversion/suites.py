"""Converting a whole suite, and keeping the problems that pass their controls."""

import json
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, repeat
from pathlib import Path

from bench_pipeline.authoring.conversion import folders, from_python, from_vox
from bench_pipeline.authoring.conversion.outcomes import Converted, LeftOut
from bench_pipeline.authoring.importing import KNOWN_SETS
from bench_pipeline.authoring.recording import Recording, Run, record
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.config.suites import Suite
from bench_pipeline.config.values import id_like
from bench_pipeline.corpus.formats.loading import load_whole
from bench_pipeline.corpus.problems import OracleTests, Problem
from bench_pipeline.corpus.splits.rolling import home_of
from bench_pipeline.digests import file_digest
from bench_pipeline.errors import InputError
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.registry import Languages
from bench_pipeline.languages.rendering import zero
from bench_pipeline.progress import Listener
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline.verification.sharing import sandboxes_kept, workers_for

FORMATS = ("humaneval", "mbpp", "evalplus", "humaneval-vox")


@dataclass
class Conversion:
    """Each by the id that a problem had."""

    converted: dict[str, Converted] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    already_there: list[str] = field(default_factory=list)
    # On every one that was converted.
    has_run_controls: bool = True

    @contextmanager
    def trying(self, name: str) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # about the escapes in others' source
                yield
        except LeftOut as reason:
            self.left_out[name] = str(reason)
        except (SyntaxError, ValueError, TypeError, IndexError, RecursionError) as error:
            self.left_out[name] = f"its source or its inputs cannot be read: {error}"


def convert_suite(
    suite: Suite, out: Path, languages: Languages, settings: Sandbox, listener: Listener
) -> Conversion:
    """A folder that is in `out` already stays as it is."""
    if suite.format not in FORMATS:
        fault = (
            f"it is in the {suite.format} format. Give problems in one of: {', '.join(FORMATS)}."
        )
        raise InputError.at(suite.path, None, fault)
    if os.path.lexists(out) and not out.is_dir():
        raise InputError(f"--out is {out}, which is not a folder. Name a folder.")
    problems = load_whole(suite, languages)
    language, found = languages[problems[0].language], Conversion()
    wanted = [*_wanted(problems, out, found)]
    with sandboxes_kept():
        if suite.format == "humaneval-vox":
            for problem in wanted:
                with found.trying(problem.id):
                    found.converted[problem.id] = from_vox.converted(problem)
        else:
            n_own = _base_sizes(suite, languages)
            steps = {e.id: from_python.converted(e, n_own.get(e.id), language) for e in wanted}
            _take_steps(steps, found, language, settings, listener)
        if found.converted and _can_run(language, found, listener):
            found.left_out |= _failed_controls(found.converted, language, settings, listener)
    for name, each in found.converted.items():
        if reason := language.unsupported(each.problem):
            found.has_run_controls = False
            listener.warn(f"{name} works only in other languages, and has no controls: {reason}.")
    origin = _origin(suite)
    found.converted = {
        each.id: _placed(found.converted[each.id], origin)
        for each in problems
        if each.id in found.converted and each.id not in found.left_out
    }
    found.left_out = {e.id: found.left_out[e.id] for e in problems if e.id in found.left_out}
    for each in found.converted.values():
        folders.write(each, out, language.extension)
    return found


def _wanted(problems: Sequence[Problem], out: Path, found: Conversion) -> Iterator[Problem]:
    owners: dict[str, str] = {}
    for problem in problems:
        if not (name := id_like(problem.id)):
            found.left_out[problem.id] = "its id has no letter or digit to name a folder with"
        elif owners.setdefault(name, problem.id) != problem.id:
            found.left_out[problem.id] = f"{owners[name]} has the folder {name} already"
        elif os.path.lexists(out / name):
            found.already_there.append(problem.id)
        else:
            yield problem


def _base_sizes(suite: Suite, languages: Languages) -> dict[str, int]:
    if suite.format != "evalplus":
        return {}
    base = load_whole(suite.model_copy(update={"tests": "base"}), languages)
    return {e.id: len(json.loads(e.tests.inputs)) for e in base if isinstance(e.tests, OracleTests)}


def _take_steps(
    steps: Mapping[str, from_python.Steps],
    found: Conversion,
    python: Language,
    settings: Sandbox,
    listener: Listener,
) -> None:
    """The problems go through them together, which keeps every sandbox busy."""
    recordings: Mapping[str, Recording | str | None] = dict.fromkeys(steps)
    tasks = chain(["references run"], repeat("references run with the new types"))
    while recordings:
        runs: dict[str, Run] = {}
        for name, recording in recordings.items():
            with found.trying(name):
                if isinstance(recording, str):
                    raise LeftOut(recording)
                try:
                    runs[name] = steps[name].send(recording) if recording else next(steps[name])
                except StopIteration as ended:
                    found.converted[name] = ended.value
        if not runs:
            return
        with workers_for(python, settings) as workers:
            recordings = record(workers, settings, runs, listener.progress(next(tasks)))


def _can_run(language: Language, found: Conversion, listener: Listener) -> bool:
    """Converting Vox's tests needs no compiler, so a machine may have none."""
    try:
        if language.id != "python" and not language.settings.image:
            language.toolchain()
    except InputError as error:
        listener.warn(f"the controls were not run; `corpus check` runs them. {error}")
        found.has_run_controls = False
    return found.has_run_controls


def _failed_controls(
    converted: Mapping[str, Converted], language: Language, settings: Sandbox, listener: Listener
) -> dict[str, str]:
    problems = [each.problem for each in converted.values()]
    with open_grader(language, settings) as grader:
        controls = run_controls(grader, problems, listener.progress("controls"))
        failed = {n: str(each.reason) for n, each in controls.items() if each.status == "withheld"}
        # This is the empty answer of the languages that have types.
        zeros = [
            controls[each.id].job(each, language.returning(each, repr(zero(kind))))
            for each in problems
            if each.id not in failed and language.id == "python"
            for kind in [each.typed_signature.returns]
        ]
        for job, verdict in zip(zeros, grader.grade(zeros), strict=True):
            if verdict.passed:
                failed[job.problem.id] = "an answer that ignores its arguments passes its tests"
    return failed


def _origin(suite: Suite) -> str:
    path = home_of(suite)
    digest = file_digest(path) if path.is_file() else None
    credits = [each.credit for each in KNOWN_SETS.values() if each.sha256 == digest]
    return f"{path.name} (by {credits[0]})" if credits else path.name


def _placed(converted: Converted, origin: str) -> Converted:
    problem = converted.problem
    parts = [problem.provenance, f"converted from {problem.id} of {origin}"]
    if problem.id.startswith(("HumanEval/", "Mbpp/")) or "mbpp" in origin.lower():
        parts.append("public, so models may have been trained on it")
    provenance = "; ".join(filter(None, parts))
    return replace(
        converted, problem=problem.changed(id=id_like(problem.id), provenance=provenance)
    )
