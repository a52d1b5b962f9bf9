"""Auditing a bundle with our own copy of its checks, and grading its answers again."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.registry import Languages
from bench_pipeline.progress import Listener
from bench_pipeline.recompute.night import where
from bench_pipeline.verification.answers import Answer, grade_answers
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import open_grader
from bench_pipeline.warehouse.store import Row

_SAMPLE = ("suite", "entry", "problem_id", "sample")
# A private bundle differs from its public one in these alone.
_DISCLOSING = {"README.md", "problems.jsonl", "controls.jsonl", "answers.jsonl"}
_MOST_TIMEOUT_S = 60


def wrong_answers(bundle: Bundle) -> list[Row]:
    rows = where(bundle.json("observations.jsonl"), passed=False)
    return [{name: row[name] for name in (*_SAMPLE, "outcome", "confidence")} for row in rows]


def binding_faults(public: Bundle, private: Bundle) -> Iterator[str]:
    if private.faults:
        yield from (f"the private bundle's {fault}" for fault in private.faults)
    elif public.manifest["private_digest"] != private.digest:
        yield "manifest.json: it does not bind that private bundle"
    else:
        for name in sorted(public.manifest["files"].keys() - _DISCLOSING):
            if public.files[name] != private.files[name]:
                yield f"{name}: the private bundle has another"
        for name in ("problems.jsonl", "controls.jsonl", "answers.jsonl"):
            if not _is_part(public.json(name), private.json(name)):
                yield f"{name}: the private bundle has other rows"


def _is_part(public: list[Row], private: list[Row]) -> bool:
    whole = {tuple(map(row.get, _SAMPLE)): row for row in private}
    return all(
        value in (None, whole.get(tuple(map(row.get, _SAMPLE)), {}).get(name))
        for row in public
        for name, value in row.items()
    )


@dataclass
class Replay:
    n_answers: int = 0
    faults: list[str] = field(default_factory=list)
    # Answers that fail again, but in another way.
    n_other_failure: int = 0
    platforms: list[str] = field(default_factory=list)


def replay(bundle: Bundle, languages: Languages, settings: Sandbox, listener: Listener) -> Replay:
    """No profile comes from the bundle, for a profile names commands."""
    result = Replay()
    contents: dict[str, dict[str, str]] = defaultdict(dict)
    scored = where(bundle.json("controls.jsonl"), is_scored=True)
    limits = {(row["suite"], row["problem_id"]): row["cpu_limit_s"] for row in scored}
    for row in bundle.json("problems.jsonl"):
        if row["content"] and (row["suite"], row["problem_id"]) in limits:
            contents[row["suite"]][row["problem_id"]] = row["content"]
    observed = {tuple(map(row.get, _SAMPLE)): row for row in bundle.json("observations.jsonl")}
    stops = {
        row["entry"]: json.loads(row["config"]).get("stop", ())
        for row in bundle.json("configurations.jsonl")
        if row["config"]
    }
    for suite, own in contents.items():
        problems = {name: _problem(suite, name, content) for name, content in own.items()}
        rows = where(bundle.json("answers.jsonl"), suite=suite)
        pairs = [(row, observed[tuple(map(row.get, _SAMPLE))]) for row in rows]
        pairs = [
            (row, then)
            for row, then in pairs
            if then["passed"] is not None and not row["is_redacted"]
        ]
        answers = [
            Answer(
                problems[r["problem_id"]],
                r["form"],
                r["text"],
                r["finish_reason"],
                stops[r["entry"]],
            )
            for r, _ in pairs
        ]
        # The night's own limit, which is the least that any of its problems had.
        timeout_s = min(_MOST_TIMEOUT_S, *(limits[suite, name] for name in problems))
        language = languages[next(iter(problems.values())).language]
        with open_grader(language, settings.model_copy(update={"timeout_s": timeout_s})) as grader:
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
        for (_, then), now in zip(pairs, verdicts, strict=True):
            if not controls[then["problem_id"]].is_scored:
                continue
            result.n_answers += 1
            if now.passed != then["passed"]:
                place = f"observations.jsonl, {' / '.join(str(then[name]) for name in _SAMPLE)}"
                result.faults.append(
                    f"{place}: it says {then['outcome']}, and here it is {now.outcome}"
                )
            elif now.outcome != then["outcome"]:
                result.n_other_failure += 1
    if not result.n_answers and not result.faults:
        result.faults.append("answers.jsonl: it discloses no answer to replay. Give --private")
    return result


def _problem(suite: str, name: str, content: str) -> Problem:
    try:
        return Problem.model_validate(json.loads(content))
    except ValueError:
        raise BenchError(f"problems.jsonl, {suite} / {name}: this is not a problem.") from None
