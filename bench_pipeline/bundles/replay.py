"""Grading a bundle's disclosed answers again."""

import json
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.environments.locks import recorded_pins
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.registry import Languages
from bench_pipeline.progress import Listener
from bench_pipeline.tasks.kind import Sources
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import open_grader

# A stranger's bundle gets no more than this, unless the auditor's own project allows it.
_MOST = {"timeout_s": 60, "memory_mb": 8192, "output_mb": 256}


@dataclass
class Replay:
    n_answers: int = 0
    faults: list[str] = field(default_factory=list)
    # Answers that fail again, but in another way.
    n_other_failure: int = 0
    platforms: list[str] = field(default_factory=list)


def replay(
    bundle: Bundle,
    languages: Languages,
    settings: Sandbox,
    listener: Listener,
    sources: Callable[[str], Sources],
) -> Replay:
    """It fails if a control fails, if an answer passes on one side only, or if there is no answer.

    Redacted answers are skipped. No language profile comes from the bundle, because a profile names
    commands that run on the host.
    """
    result = Replay()
    contents: dict[str, dict[str, str]] = defaultdict(dict)
    limits = {(r.suite, r.problem_id): r.cpu_limit_s for r in bundle.controls if r.is_scored}
    for row in bundle.problems:
        if row.content and (row.suite, row.problem_id) in limits:
            contents[row.suite][row.problem_id] = row.content
    observed = {row.key: row for row in bundle.observations}
    stops = {
        row.entry: json.loads(row.config).get("stop", ())
        for row in bundle.configurations
        if row.config
    }
    packages = {row.suite: row.packages for row in bundle.platforms}
    for suite, own in contents.items():
        problems = {name: _problem(suite, name, content) for name, content in own.items()}
        rows = [
            row
            for row in bundle.answers
            if row.suite == suite and observed[row.key].passed is not None and not row.is_redacted
        ]
        answers = [
            Answer(
                problems[row.problem_id], row.form, row.text, row.finish_reason, stops[row.entry]
            )
            for row in rows
        ]
        # Where the bundle does not say, its limit was the least that any of its problems had.
        timeout_s = min(limits[suite, name] for name in problems)
        chosen = _limited(settings, {"timeout_s": timeout_s} | _limits(bundle, suite), listener)
        language = languages[next(iter(problems.values())).language]
        language = language.having(recorded_pins(packages.get(suite)))
        with open_grader(language, chosen, sources=sources(suite)) as grader:
            controls = run_controls(
                grader, [*problems.values()], listener.progress(f"controls: {suite}")
            )
            verdicts = grade_answers(
                grader, answers, controls, listener.progress(f"verdicts: {suite}")
            )
        result.platforms.append(f"{suite}: {grader.platform}")
        result.faults += [
            f"controls.jsonl, {suite} / {name}: its controls fail here: {control.reason}"
            for name, control in controls.items()
            if not control.is_scored
        ]
        for then, now in zip((observed[row.key] for row in rows), verdicts, strict=True):
            if not controls[then.problem_id].is_scored:
                continue
            result.n_answers += 1
            if now.passed != then.passed:
                place = f"observations.jsonl, {' / '.join(map(str, then.key))}"
                result.faults.append(
                    f"{place}: it says {then.outcome}, and here it is {now.outcome}"
                )
            elif now.outcome != then.outcome:
                result.n_other_failure += 1
    if not result.n_answers and not result.faults:
        result.faults.append("answers.jsonl: it has no answer to replay. Pass --private")
    return result


def _limits(bundle: Bundle, suite: str) -> dict[str, float]:
    """The night's own, which the audit has held against the registered ones."""
    for setup in (row.setup for row in bundle.platforms if row.suite == suite and row.setup):
        return {name: getattr(setup, name) for name in _MOST}
    # Leaving them out is no way round a record that was signed since they have been checked.
    latest = bundle.log.registrations[-1:]
    return vars(latest[0].plan.limits) if latest and latest[0].suites[0].language else {}


def _limited(settings: Sandbox, limits: dict[str, float], listener: Listener) -> Sandbox:
    try:
        wanted = Sandbox.model_validate(settings.model_dump() | limits)
    except ValueError:
        raise BenchError("platform.jsonl: its limits are not valid.") from None
    for name, usual in _MOST.items():
        if getattr(wanted, name) > (most := max(usual, getattr(settings, name))):
            fix = "To allow more, set it under [sandbox] in a project, and give --project."
            listener.warn(f"`{name}` was {limits[name]}, and is {most} here. {fix}")
            wanted = wanted.model_copy(update={name: most})
    return wanted


def _problem(suite: str, name: str, content: str) -> Problem:
    try:
        return Problem.model_validate(json.loads(content))
    except ValueError:
        raise BenchError(f"problems.jsonl, {suite} / {name}: this is not a problem.") from None
