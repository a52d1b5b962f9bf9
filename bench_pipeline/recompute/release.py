"""The release checklist, from the facts."""

from collections import defaultdict
from datetime import date, timedelta

from bench_pipeline.recompute.folder import MANIFEST, Record
from bench_pipeline.recompute.history import (
    DECLARED,
    entry_key,
    fellows,
    is_placed_as,
    logged_entries,
)
from bench_pipeline.recompute.night import Night, where


def is_as_registered(night: Night) -> bool:
    if not (records := where(night.tables["registry"], kind="registration")):
        return False
    plan, board, today = records[-1]["plan"], night.board, night.board["run_date"]
    planned = set()
    for each in plan["windows"]:
        ends = each.get("from"), each.get("to")
        if each.get("days"):
            ends = str(date.fromisoformat(today) - timedelta(each["days"] - 1)), today
        planned.add((each["id"], *ends, each.get("split"), each.get("nights", 1)))
    names = ("window_id", "from_date", "to_date", "split", "n_nights")
    own = [row for row in board["windows"] if not is_standard(row["window_id"])]
    methods = {(r["interval_method"], r["seed"], r["min_coverage"]) for r in board["windows"]}
    logged = logged_entries(night.tables["registry"])
    run = [row for row in where(board["rows"], window_id="all") if row["config"]]
    promised = {entry_key(row): logged.get(entry_key(row), row) for row in run}
    return (
        methods == {(plan["interval"], plan["seed"], plan["min_coverage"])}
        and {(row["suite"], *(row[name] for name in names)) for row in own}
        == {(suite, *window) for suite in night.suites for window in planned}
        and today in (records[-1].get("nights") or [today])
        and all(has_its_setup(night, plan, suite) for suite in records[-1]["suites"])
        and all(had_its_budget(night, plan, promised[entry_key(row)]) for row in run)
        and all(has_its_problems(night, suite) for suite in records[-1]["suites"])
        and {row["suite"] for row in run} <= {each["suite"] for each in records[-1]["suites"]}
        and all(sorted(map(int, row["pass_at_k"])) == plan["k"] for row in run)
        and all(row[name] == promised[entry_key(row)][name] for row in run for name in DECLARED)
    )


def has_its_problems(night: Night, suite: Record) -> bool:
    rows = {row["commitment"]: row for row in where(night.tables["problems"], suite=suite["suite"])}
    return rows.keys() == {each["commitment"] for each in suite["problems"]} and all(
        is_placed_as(each, rows[each["commitment"]])
        and each["problem_id"] == rows[each["commitment"]]["problem_id"]
        for each in suite["problems"]
    )


def has_its_setup(night: Night, plan: Record, suite: Record) -> bool:
    """Release 0.1.0 kept no set-up with a night, and signed no language or groups."""
    lines = where(night.tables["platform"], suite=suite["suite"])
    if not (setup := lines and lines[0].get("setup")):
        return True
    limits = plan["limits"] | {"max_withheld": plan["max_withheld"]}
    if not (limits | (suite.get("language") or {})).items() <= setup.items():
        return False
    if suite.get("groups") is None:
        return True
    scored, used = night.problems(suite["suite"]), defaultdict(list)
    for name, row in scored.items():
        used[row.get("grouped_with") or name].append(name)
    return fellows(used.values(), {*scored}) == fellows(suite["groups"], {*scored})


def had_its_budget(night: Night, plan: Record, entry: Record) -> bool:
    """A notice has the budgets under which an entry was stopped."""
    promised = {"budget_usd": entry.get("budget_usd"), "night_usd": plan["budget_usd"]}
    return bool(entry.get("withdrawn_reason")) or all(
        notice.get(name) is None or (most is not None and notice[name] >= most)
        for notice in where(night.board["notices"], entry=entry["entry"])
        for name, most in promised.items()
    )


def is_standard(window_id: str) -> bool:
    built_in = "all", "held_out", "train", "post_cutoff"
    return window_id in built_in or window_id.startswith("frozen-")


def check_release(night: Night) -> None:
    board, controls = night.board, night.tables["controls"]
    for row in controls:
        is_scored = row["status"] in ("ok", "uncontrolled")
        night.expect(f"controls.jsonl, {row['problem_id']}", row, {"is_scored": is_scored})
    keys = ("suite", "problem_id")
    expected = [{name: row[name] for name in keys} for row in night.tables["problems"]]
    night.expect_rows("controls.jsonl", keys, controls, expected)
    is_covered = True
    for suite in night.suites:
        least, problems = board["windows"][0]["min_coverage"], night.problems(suite)
        gone = {
            row["entry"] for row in where(board["registrations"], suite=suite, status="withdrawn")
        }
        for entry in (each for each in night.entries(suite) if each.name not in gone):
            is_covered &= entry.coverage(problems) >= max(least - 1e-12, 1e-12)
        (platform,) = where(night.tables["platform"], suite=suite)
        for row in where(controls, suite=suite) if platform.get("setup") else ():
            night.require(
                row["cpu_limit_s"] >= platform["setup"]["timeout_s"],
                f"controls.jsonl, {row['problem_id']}: it had less time than platform.jsonl says",
            )
        for row in where(board["rows"], suite=suite):
            isolation = {"is_isolated": platform["sandbox"] != "none"}
            night.expect(f"leaderboard.json, rows, {suite} / {row['entry']}", row, isolation)
    facts = {
        "registered": is_as_registered(night),
        "controlled": not any(row["status"] in ("withheld", "uncontrolled") for row in controls),
        "isolated": not where(night.tables["platform"], sandbox="none"),
        "covered": is_covered,
    }
    computed = [{"check": name, "passed": fact} for name, fact in facts.items()]
    night.expect_rows("checklist.json", ("check",), night.checklist, computed)
    status = "registered" if facts["registered"] else "exploratory"
    night.expect("leaderboard.json, registration", board["registration"], {"status": status})
    night.expect(MANIFEST, night.manifest, {name: board[name] for name in ("name", "run_date")})
    if not night.manifest["is_draft"]:
        for name in (name for name, fact in facts.items() if not fact):
            night.faults.append(f"{MANIFEST}: it is not marked as a draft, and is not {name}")
