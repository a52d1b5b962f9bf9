"""The log, the commitments, what is disclosed, and the release checklist."""

import json
from datetime import date, timedelta
from itertools import pairwise

from bench_pipeline.evidence.recompute.folder import MANIFEST, Record, canonical_json, sha256
from bench_pipeline.evidence.recompute.night import Night, where
from bench_pipeline.evidence.recompute.signatures import is_signed

IDENTITY = ("suite", "config_digest", "answers_digest")


def check_log(night: Night) -> None:
    records, previous = night.tables["registry"], None
    for number, record in enumerate(records, start=1):
        body = canonical_json({k: v for k, v in record.items() if k not in ("id", "signature")})
        key, signature = map(bytes.fromhex, (records[0]["signing_key"], record["signature"]))
        place = f"registry.jsonl, line {number}"
        night.require(record["id"] == sha256(body), f"{place}: the record was changed")
        night.require(record["previous"] == previous, f"{place}: the chain is broken")
        night.require(is_signed(key, signature, body.encode()), f"{place}: the signature is wrong")
        previous = record["id"]
    plans = [(each["plan"], each["hypothesis"]) for each in where(records, kind="registration")]
    summary = {
        "log_head": previous,
        "n_records": len(records),
        "signing_key": records[0]["signing_key"] if records else None,
        "n_amendments": sum(before != after for before, after in pairwise(plans)),
        "hypothesis": plans[-1][1] if plans else None,
        "comparisons": plans[-1][0]["comparisons"] if plans else [],
    }
    night.expect("leaderboard.json, registration", night.board["registration"], summary)


def logged_entries(records: list[Record]) -> dict[tuple[str, ...], Record]:
    entries: dict[tuple[str, ...], Record] = {}
    for record in records:
        for each in entries.values():
            taken = where(record.get("entries", []), entry=each["entry"], suite=each["suite"])
            if taken or record.get("entry") == each["entry"]:
                each["status"] = "withdrawn"
        for each in record.get("entries", []):
            entries[entry_key(each)] = each | {"status": "registered"}
    return entries


def entry_key(row: Record) -> tuple[str, ...]:
    return row["entry"].partition("@")[0], *(row[name] for name in IDENTITY)


def check_entries(night: Night) -> None:
    """The board has every registered entry and no other, each as it was configured."""
    board, configurations = night.board, night.tables["configurations"]
    listed = board["registrations"]
    if logged := logged_entries(night.tables["registry"]):
        for row in listed:
            place = f"leaderboard.json, registrations, {row['entry']}"
            entry = logged.pop(entry_key(row), None)
            night.require(entry, f"{place}: it is not in registry.jsonl")
            declared = ("status", "is_late", "conflict_of_interest", "submitted_by")
            night.expect(place, row, {name: entry[name] for name in declared} if entry else {})
        night.faults += [f"leaderboard.json: the registered {key[0]} is missing" for key in logged]
    else:
        night.require(
            listed == where(listed, status="exploratory"),
            "registry.jsonl: it is empty, and leaderboard.json has registered entries",
        )
    keys = ("suite", "entry")
    on_board = [
        {name: row[name] for name in (*keys, "config_digest")}
        for row in listed
        if row["suite"] in night.suites
    ]
    night.expect_rows("configurations.jsonl", keys, configurations, on_board)
    rows = where(board["rows"], window_id="all")
    night.expect_rows("leaderboard.json, rows", keys, rows, configurations)
    for each in configurations:
        place, config = f"configurations.jsonl, {each['entry']}", each["config"]
        if config and "[hidden]" not in config:
            night.expect(place, each, {"config_digest": sha256(config)})
            night.expect(place, each, {"model": json.loads(config)["model"]})
        for row in where(listed, suite=each["suite"], entry=each["entry"]):
            night.expect(
                f"leaderboard.json, registrations, {row['entry']}", row, {"is_run": bool(config)}
            )
            if each["answers_digest"] or where(
                night.tables["observations"], suite=each["suite"], entry=each["entry"]
            ):
                night.expect(place, each, {"answers_digest": row["answers_digest"]})


def check_commitments(night: Night) -> None:
    is_public = night.manifest["kind"] == "public"
    logged = {
        (suite["suite"], value)
        for record in night.tables["registry"]
        for suite in record.get("suites", [])
        for value in suite["problems"]
    }
    for name in ("problems", "openings"):
        for row in night.tables[name]:
            place = f"{name}.jsonl, {row['suite']} / {row['problem_id']}"
            if name == "openings":
                is_logged = (row["suite"], row["commitment"]) in logged
                night.require(is_logged, f"{place}: registry.jsonl has no such commitment")
            is_kept_back = is_public and row.get("is_held_out", False)
            night.require(
                (row["content"] is None) == is_kept_back,
                f"{place}: its content is {'disclosed' if is_kept_back else 'missing'}",
            )
            if row["content"] is not None:
                value, content = sha256(row["content"]), json.loads(row["content"])
                value = sha256(row["salt"] + value) if row["salt"] else value
                night.expect(place, row, {"commitment": value, "problem_id": content["id"]})
                if name == "problems":
                    night.expect(place, row, {"added_at": content.get("added_at")})


def check_observations(night: Night) -> None:
    tables, keys = night.tables, ("suite", "entry", "problem_id", "sample")
    run = {(row["suite"], row["entry"]): row for row in tables["configurations"] if row["config"]}
    problems = {suite: night.problems(suite) for suite in night.suites}
    for name in ("observations", "pooled"):
        for row in tables[name]:
            place = f"{name}.jsonl, {' / '.join(str(row[key]) for key in keys)}"
            if (row["suite"], row["entry"]) not in run:
                night.faults.append(f"{place}: no such entry was run")
            elif row["problem_id"] not in problems[row["suite"]]:
                night.faults.append(f"{place}: no such problem was scored")
            passed = None if row["outcome"] in (None, "infra_error") else row["outcome"] == "pass"
            night.require(row["passed"] is passed, f"{place}: `passed` contradicts its outcome")
    if night.faults:
        return
    observed = [tuple(row[key] for key in keys) for row in tables["observations"]]
    night.require(len({*observed}) == len(observed), "observations.jsonl: a sample is repeated")
    disclosed = [key for key in observed if problems[key[0]][key[2]]["content"] is not None]
    expected = [dict(zip(keys, key, strict=True)) for key in disclosed]
    night.expect_rows("answers.jsonl", keys, tables["answers"], expected)
    for (suite, entry), configuration in run.items():
        own = where(tables["answers"], suite=suite, entry=entry)
        listed = where(tables["problems"], suite=suite)
        is_whole = all(row["content"] and row["problem_id"] in problems[suite] for row in listed)
        if configuration["answers_digest"] and is_whole and not where(own, is_redacted=True):
            parts = sorted(
                [r["problem_id"], r["sample"], r["form"], sha256(r["text"])] for r in own
            )
            night.require(
                sha256(canonical_json(parts)) == configuration["answers_digest"],
                f"answers.jsonl, {suite} / {entry}: these are not the answers that were recorded",
            )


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
    committed = {
        suite: sorted(
            str(row["commitment"]) for row in where(night.tables["problems"], suite=suite)
        )
        for suite in night.suites
    }
    logged = logged_entries(night.tables["registry"])
    run = [row for row in where(board["rows"], window_id="all") if row["config"]]
    promised = {entry_key(row): logged.get(entry_key(row), row) for row in run}
    return (
        methods == {(plan["interval"], plan["seed"], plan["min_coverage"])}
        and {(row["suite"], *(row[name] for name in names)) for row in own}
        == {(suite, *window) for suite in night.suites for window in planned}
        and all(committed.get(s["suite"]) == s["problems"] for s in records[-1]["suites"])
        and {row["suite"] for row in run} <= {each["suite"] for each in records[-1]["suites"]}
        and all(sorted(map(int, row["pass_at_k"])) == plan["k"] for row in run)
        and all(
            row[name] == promised[entry_key(row)][name]
            for row in run
            for name in ("samples", "training_cutoff")
        )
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
