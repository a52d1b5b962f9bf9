"""The release checklist, from the facts."""

from datetime import date, timedelta

from bench_pipeline.recompute.folder import MANIFEST, Record
from bench_pipeline.recompute.history import DECLARED, entry_key, is_placed_as, logged_entries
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
