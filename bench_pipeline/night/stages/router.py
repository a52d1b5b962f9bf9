"""The router's part of a night: fresh policies, their evaluation, and the rows for Vox."""

import json
from collections.abc import Collection
from dataclasses import replace
from datetime import date

from bench_pipeline.board import figures
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import BenchError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.night.boards import public_board
from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Summary
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.routing.evaluation import POLICIES, Evaluation, evaluate, verdict_on
from bench_pipeline.routing.learned import can_learn
from bench_pipeline.routing.stored_answers import candidates, measure
from bench_pipeline.routing.training import train
from bench_pipeline.routing.vox import as_vox_stores, model_scoreboard
from bench_pipeline.site.router_page import shown_on, write_router_page
from bench_pipeline.tables.routing import MODEL_SCOREBOARD, ROUTER_POLICIES
from bench_pipeline.tables.scoring import SCOREBOARD

# On fewer, the predictor is not worth the time that scikit-learn takes to import.
FEWEST_TO_LEARN_FROM = 100


def run(night: Night) -> Summary:
    """The night's routing policies. One row is a policy or a baseline, cross-validated."""
    project, day = night.project, night.day
    board = public_board(night)
    found = refresh_night(project, day, shown_on(board), night.listener)
    page = write_router_page(project, day, board, found)
    policies = [
        {
            "Suite": row["suite"],
            "Policy": row["name"],
            "pass@1": figures.percent(row["pass_at_1"]),
            "95% interval": figures.interval(row),
            "One pass": figures.dollars(row["cost_usd"]),
            "Result": verdict_on(row) if row["baseline"] else "",
        }
        for each in found.values()
        for row in each.policies
        if row["kind"] != "mix"
    ]
    return Summary({"policies": policies, "page": page} if page else {"policies": policies})


def refresh_night(
    project: Project, day: date, shown: Collection[tuple[str, str]], listener: Listener
) -> dict[str, Evaluation]:
    """Trains on every entry, and evaluates each suite's (suite, entry) pairs in `shown`."""
    _export(project, day)
    evaluations = {}
    for suite in project.config.suites:
        try:
            own = {entry for name, entry in shown if name == suite.id}
            evaluations[suite.id] = _refresh(project, day, suite, own, listener)
        except BenchError as error:  # the night's results stand without a router
            listener.warn(f"the router for {suite.id} was not refreshed: {error}")
            # The message may quote a held-out problem, and a note is published.
            evaluations[suite.id] = Evaluation(day, suite.id, [], notes=["It did not finish."])
    rows = [row for evaluation in evaluations.values() for row in evaluation.policies]
    project.warehouse.write(ROUTER_POLICIES, rows, day)
    return evaluations


def _refresh(
    project: Project, day: date, suite: Suite, shown: Collection[str], listener: Listener
) -> Evaluation:
    lone = Evaluation(day, suite.id, [], notes=["Routing needs at least two entries."])
    if len(entries := candidates(project, suite)) < 2:
        return lone
    config, left_out = project.config, _left_out(project, day, suite)
    kinds = [kind for kind in POLICIES if kind not in left_out]
    measured = measure(project, day, suite, entries, listener, "cascade" in kinds)
    train(project, suite, measured, kinds)
    if len(public := [each for each in entries if each.id in shown]) < 2:
        return lone
    samples = {each.id: measured.samples[each.id] for each in public}
    offered = replace(measured, entries=public, samples=samples)
    evaluation = evaluate(offered, config.router, config.benchmark, kinds)
    for kind, need in left_out.items() if evaluation.policies else ():
        evaluation.notes.append(f"The {kind} policy is left out: a night needs {need} for it.")
    return evaluation


def _left_out(project: Project, day: date, suite: Suite) -> dict[str, str]:
    """Policies that would slow the night for nothing, and what each lacks."""
    scores = project.warehouse.night_dicts(SCOREBOARD, [day], suite=[suite.id])
    needs = {}
    if all(row["cost_usd"] is None for row in scores):  # it would run every answer again
        needs["cascade"] = "an entry of known cost"
    if all(row["n_problems"] < FEWEST_TO_LEARN_FROM for row in scores):
        needs["learned"] = f"at least {FEWEST_TO_LEARN_FROM} problems"
    needs.pop(project.config.router.policy, None)
    return needs if can_learn() else needs | {"learned": "scikit-learn"}


def _export(project: Project, day: date) -> None:
    warehouse = project.warehouse
    rows = model_scoreboard(warehouse.dicts(SCOREBOARD, day), day)
    with warehouse.lock("router"):
        warehouse.write(MODEL_SCOREBOARD, rows, day)
        if day == warehouse.dates(MODEL_SCOREBOARD)[-1]:
            with replacing(warehouse.root / "router" / "model_scoreboard.json") as draft:
                draft.write_text(json.dumps([*map(as_vox_stores, rows)], indent=2) + "\n")
