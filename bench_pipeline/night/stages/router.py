"""The router's part of a night: fresh policies, their evaluation, and the rows for Vox."""

from collections.abc import Collection, Mapping
from pathlib import Path

from bench_pipeline.board import figures
from bench_pipeline.board.exports import board_of
from bench_pipeline.config.suites import Suite
from bench_pipeline.errors import BenchError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.night.boards import public_board, published_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.outgoing import held_out_search
from bench_pipeline.night.router_training import measure, train
from bench_pipeline.night.stage import Summary
from bench_pipeline.night.stages.site import page_of
from bench_pipeline.routing.candidates import candidates
from bench_pipeline.routing.evaluation import POLICIES, Evaluation, evaluate, left_out, verdict_on
from bench_pipeline.routing.vox import model_scoreboard, omissions, vox_json
from bench_pipeline.site.router_page import router_page, shown_on
from bench_pipeline.tables.registry import REGISTRATIONS
from bench_pipeline.tables.routing import MODEL_SCOREBOARD, ROUTER_POLICIES
from bench_pipeline.tables.scoring import SCOREBOARD

TABLES = (ROUTER_POLICIES.name, MODEL_SCOREBOARD.name)


def run(night: Night) -> Summary:
    """Trains and evaluates routing policies, if bench.toml has a router. Also exports scores."""
    published_night(night.warehouse, night.day)
    exported = {"left out for Vox": words} if (words := _export(night)) else {}
    if not night.project.config.has_router:
        reason = "bench.toml has no [router], and no router as an entry"
        return Summary({"not trained": reason, **exported})
    shown = public_entries(night)
    found = refresh_night(night, shown)
    page = _write_page(night, shown, found)
    policies = [
        {
            "Suite": row.suite,
            "Policy": row.name,
            "pass@1": figures.percent(row.pass_at_1),
            "95% interval": figures.interval(row),
            "Total cost": figures.dollars(row.cost_usd),
            "Result": verdict_on(row) if row.baseline else "",
        }
        for each in found.values()
        for row in each.policies
        if row.kind != "mix"
    ]
    return Summary({"policies": policies, **exported, **({"page": page} if page else {})})


def public_entries(night: Night) -> set[tuple[str, str]]:
    """Suites and entries: those that were run as registered, or all if there is no log."""
    if bound := [row for row in night.rows(REGISTRATIONS) if row.log_head]:
        return {(r.suite, r.entry) for r in bound if r.is_run and r.status != "exploratory"}
    return {(row.suite, row.entry) for row in night.rows(SCOREBOARD)}


def refresh_night(night: Night, shown: Collection[tuple[str, str]]) -> dict[str, Evaluation]:
    """Trains on every entry, and evaluates each suite's (suite, entry) pairs in `shown`."""
    found = {}
    for suite in night.project.config.suites:
        try:
            own = {entry for name, entry in shown if name == suite.id}
            found[suite.id] = _refresh(night, suite, own)
        except BenchError as error:  # the night's results stand without a router
            night.listener.warn(f"the router for {suite.id} was not refreshed: {error}")
            # The message may quote a held-out problem, and a note is published.
            found[suite.id] = Evaluation(night.day, suite.id, [], notes=["It did not finish."])
    rows = [row for evaluation in found.values() for row in evaluation.policies]
    night.warehouse.write(ROUTER_POLICIES, rows, night.day)
    return found


def _refresh(night: Night, suite: Suite, shown: Collection[str]) -> Evaluation:
    config = night.project.config
    lone = Evaluation(night.day, suite.id, [], notes=["Routing needs at least two entries."])
    if len(entries := candidates(config, suite)) < 2:
        return lone
    scores = [row for row in night.rows(SCOREBOARD) if row.suite == suite.id]
    needs = left_out(scores, config.router.policy)
    kinds = [kind for kind in POLICIES if kind not in needs]
    measured = measure(night, suite, entries, "cascade" in kinds)
    train(night, suite, measured, kinds)
    if len((offered := measured.among(shown)).entries) < 2:
        return lone
    evaluation = evaluate(offered, config.router, config.benchmark, kinds)
    for kind, need in needs.items() if evaluation.policies else ():
        evaluation.notes.append(f"The {kind} policy is left out: a night needs {need} for it.")
    return evaluation


def _export(night: Night) -> str:
    """Returns what the file for Vox leaves out. Only a project that may use it gets a warning."""
    scores = night.rows(SCOREBOARD)
    rows = [*model_scoreboard(scores, night.day)]
    is_used = night.project.config.has_router or any(row.language == "vox" for row in scores)
    with night.project.lock("router"):
        night.warehouse.write(MODEL_SCOREBOARD, rows, night.day)
        if night.day == night.warehouse.dates(MODEL_SCOREBOARD)[-1]:
            path = night.project.warehouse_folder / "router" / "model_scoreboard.json"
            with replacing(path) as draft:
                draft.write_text(vox_json(rows))
            note, words = path.with_name("left_out.txt"), omissions(rows).encode()
            if not words:
                note.unlink(missing_ok=True)
            elif not note.exists() or note.read_bytes() != words:  # said once, and not every night
                if is_used:
                    night.listener.warn(words.decode())
                note.write_bytes(words)
    return omissions(rows)


def _write_page(
    night: Night, shown: set[tuple[str, str]], found: Mapping[str, Evaluation]
) -> Path | None:
    """Only the latest night has one. Like every page, it is drawn from leaderboard.json."""
    site = night.project.site
    with night.project.lock("site"):
        if page_of(night).parent != site:
            return None
        document = site / str(night.day) / "leaderboard.json"
        board = board_of(document.read_text("utf-8")) if document.exists() else None
        if not board or shown_on(board) != shown:  # this stage was run without the site's
            board = public_board(night)
        ((name, text),) = held_out_search(night.project).passed([router_page(board, found)])
        with replacing(site / name) as draft:
            draft.write_text(text, "utf-8", "replace", newline="")
    return site / name
