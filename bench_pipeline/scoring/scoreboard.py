"""Each entry's rates, usage and cost on each suite for a night."""

import math
from datetime import date

import pandas as pd

from bench_pipeline.config.benchmark import Method
from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import canonical
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.generation.identity import config_digest, harness, pinned_config
from bench_pipeline.project import Project
from bench_pipeline.scoring.confidence import calibration_of
from bench_pipeline.scoring.funnel import funnel
from bench_pipeline.scoring.observations import observations, problem_scores, tallies
from bench_pipeline.scoring.tally import Tally, coverage, pass_rate, possible_range
from bench_pipeline.verification.nightly import controlled_suites
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.generation import FAILURES
from bench_pipeline.warehouse.tables.scoring import (
    FUNNEL,
    PASS_AT_K,
    PROBLEM_SCORES,
    RELIABILITY,
    SCOREBOARD,
)

_UNKNOWN = (None, None, None)
_DECLARED = {
    "training_cutoff",
    "note",
    "samples",
    "refresh",
    "conflict_of_interest",
    "submitted_by",
}
_NOT_RUN = "it has not been run on this snapshot with these settings"
_UNGRADED = "no verdict under the night's controls for"
_SANDBOX_FAILED = "the sandbox failed on"
_UNANSWERED = "answers are missing for"


def is_own_reason(reason: str) -> bool:
    """Any other `status_reason` is the message of a failure, which may quote a server."""
    return reason.startswith((_NOT_RUN, _UNGRADED, _SANDBOX_FAILED, _UNANSWERED))


def score_night(project: Project, day: date) -> list[Row]:
    suites = controlled_suites(project, day)
    failures = {row["entry"]: row["message"] for row in project.warehouse.rows(FAILURES, day)}
    method = project.config.benchmark
    rows, curves, scores, steps, bins = [], [], [], [], []
    for entry in project.config.entries:
        for settings in project.config.suites_of(entry):
            suite = suites[settings.id]
            observed = observations(project, day, entry, settings.id, suite)
            counts = tallies(sorted(suite.scored), observed, observed["passed"], entry.samples)
            key = {"suite": settings.id, "entry": entry.id}
            calibration, reliability = calibration_of(observed)
            bins += [key | row for row in reliability]
            rows.append(
                key
                | {"answers_digest": next(iter(observed["answers_digest"].dropna()), None)}
                | calibration
                | {"language": suite.language, "is_subset": settings.problems is not None}
                | _identity(entry)
                | _status(counts, observed, failures.get(entry.id))
                | _rates([*counts.values()], observed, method)
                | _usage(observed[observed["passed"].notna()])
                | suite.platform.columns()
            )
            for k in sorted({1, *project.config.benchmark.k}):
                rate = pass_rate([*counts.values()], k, method.interval, method.seed) or _UNKNOWN
                figures = dict(zip(("pass_at_k", "ci_low", "ci_high"), rate, strict=True))
                curves.append(key | {"k": k, "n_problems": rows[-1]["n_problems"]} | figures)
            scores += [key | row for row in problem_scores(counts, observed, entry.samples)]
            n_planned = sum(tally.planned for tally in counts.values())
            outcomes = observed["outcome"].fillna("ungraded").tolist()
            steps += [key | row for row in funnel(suite.control_rows.values(), n_planned, outcomes)]
    project.warehouse.write(PROBLEM_SCORES, scores, day)
    project.warehouse.write(FUNNEL, steps, day)
    project.warehouse.write(RELIABILITY, bins, day)
    project.warehouse.write(PASS_AT_K, curves, day)
    project.warehouse.write(SCOREBOARD, rows, day)
    return rows


def _identity(entry: Entry) -> Row:
    return {
        "model": entry.model,
        "harness": harness(entry),
        "config_digest": config_digest(entry),
        "config": canonical(pinned_config(entry)),
    } | entry.model_dump(include=_DECLARED)


def _status(counts: dict[str, Tally], observed: pd.DataFrame, failure: str | None) -> Row:
    lacking = [name for name, tally in counts.items() if tally.scored < tally.planned]
    if not lacking:
        return {"status": "complete"}
    if failure:
        reason = failure
    elif observed.empty:
        reason = _NOT_RUN
    elif ungraded := int(observed["outcome"].isna().sum()):
        reason = f"{_UNGRADED} {counted(ungraded, 'answer')}"
    elif faults := int(observed["passed"].isna().sum()):
        reason = f"{_SANDBOX_FAILED} {counted(faults, 'answer')}"
    else:
        reason = f"{_UNANSWERED} {counted(len(lacking), 'problem')}: {abbreviated(lacking, 5)}"
    status = "partial" if any(tally.scored for tally in counts.values()) else "missing"
    return {"status": status, "status_reason": reason}


def _rates(counts: list[Tally], observed: pd.DataFrame, method: Method) -> Row:
    graded = observed[observed["passed"].notna()]
    compiles = ~graded["outcome"].isin(["compile_error", "no_answer"])
    compiled = [*tallies(sorted(graded["problem_id"].tolist()), graded, compiles, 0).values()]
    passing, compiling = (
        pass_rate(each, 1, method.interval, method.seed) or _UNKNOWN for each in (counts, compiled)
    )
    figures = {
        ("pass_at_1", "ci_low", "ci_high"): passing,
        ("compile_rate", "compile_ci_low", "compile_ci_high"): compiling,
        ("possible_low", "possible_high"): possible_range(counts),
    }
    return {
        "n_problems": sum(tally.scored > 0 for tally in counts),
        "n_samples": len(graded),
        "n_passed": sum(tally.passed for tally in counts) if len(graded) else None,
        "n_infra_errors": int((observed["outcome"] == "infra_error").sum()),
        "n_flagged": sum(map(bool, graded["flags"].tolist())),
        "coverage": coverage(counts),
    } | {
        name: value
        for names, values in figures.items()
        for name, value in zip(names, values, strict=True)
    }


def _usage(graded: pd.DataFrame) -> Row:
    usage: Row = {}
    for name in ("input_tokens", "output_tokens", "cost_usd"):
        if len(graded) and graded[name].notna().all():
            usage[name] = (math.fsum if name == "cost_usd" else sum)(graded[name].tolist())
    if "cost_usd" in usage and (n_passed := int(graded["passed"].sum())):
        usage["cost_per_solved_usd"] = usage["cost_usd"] / n_passed
    if len(latencies := graded["latency_s"].dropna()):
        usage["latency_p50_s"] = float(latencies.quantile(0.5))
        usage["latency_p99_s"] = float(latencies.quantile(0.99))
    return usage
