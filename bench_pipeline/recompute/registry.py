"""The log's chain and signatures, and the entries that the board owes it."""

import json

from bench_pipeline.recompute.folder import canonical_json, sha256
from bench_pipeline.recompute.history import amendments_of, entry_key, logged_entries
from bench_pipeline.recompute.night import Night, where
from bench_pipeline.recompute.signatures import is_signed

AS_LOGGED = (
    *("model", "is_late", "registered_at", "withdrawn_reason", "conflict_of_interest"),
    *("submitted_by", "last_run_date", "last_pass_at_1"),
)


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
        "amendments": amendments_of(records),
        "hypothesis": plans[-1][1] if plans else None,
        "comparisons": plans[-1][0]["comparisons"] if plans else [],
        "nights": where(records, kind="registration")[-1].get("nights") if plans else None,
    }
    night.expect("leaderboard.json, registration", night.board["registration"], summary)


def check_entries(night: Night) -> None:
    """The board has every registered entry and no other, each as it was configured."""
    board, configurations = night.board, night.tables["configurations"]
    listed = board["registrations"]
    if logged := logged_entries(night.tables["registry"]):
        for row in listed:
            place = f"leaderboard.json, registrations, {row['entry']}"
            entry = logged.pop(entry_key(row), None)
            night.require(entry, f"{place}: it is not in registry.jsonl")
            if entry:
                status = "withdrawn" if entry["withdrawn_reason"] else "registered"
                night.expect(
                    place, row, {name: entry[name] for name in AS_LOGGED} | {"status": status}
                )
                for each in where(configurations, suite=row["suite"], entry=row["entry"]):
                    named = {name: entry[name] for name in ("model", "harness")}
                    night.expect(f"configurations.jsonl, {row['entry']}", each, named)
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
