"""The problems, the answers, and the samples that they belong to."""

import json

from bench_pipeline.recompute.folder import canonical_json, sha256
from bench_pipeline.recompute.night import Night, where

RECORDED = (
    *("problem_id", "sample", "form", "finish_reason", "input_tokens", "output_tokens"),
    *("latency_s", "cost_usd", "confidence"),
)


def check_commitments(night: Night) -> None:
    is_public = night.manifest["kind"] == "public"
    logged = {
        (suite["suite"], each["commitment"])
        for record in night.tables["registry"]
        for suite in record.get("suites", [])
        for each in suite["problems"]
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


def check_pooled(night: Night) -> None:
    keys = ("entry", "problem_id", "sample")
    for window in (each for each in night.board["windows"] if each["n_nights"] > 1):
        place = f"pooled.jsonl, {window['suite']} / {window['window_id']}"
        rows = where(night.tables["pooled"], suite=window["suite"], window_id=window["window_id"])
        pooled = {(row["run_date"], *(row[key] for key in keys)): row for row in rows}
        night.require(len(pooled) == len(rows), f"{place}: a sample is repeated")
        nights = window["pooled_dates"][-window["n_nights"] :]
        night.require({key[0] for key in pooled} <= {*nights}, f"{place}: it has other nights")
        for row in where(night.tables["observations"], suite=window["suite"]):
            twin = pooled.get((night.board["run_date"], *(row[key] for key in keys)), {})
            if row["passed"] is not None and not row.items() <= twin.items():
                night.faults.append(
                    f"{place}: it lacks {row['entry']}'s {row['problem_id']} of this night"
                )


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
    observed = {tuple(row[key] for key in keys): row for row in tables["observations"]}
    is_distinct = len(observed) == len(tables["observations"])
    night.require(is_distinct, "observations.jsonl: a sample is repeated")
    check_pooled(night)
    disclosed = [key for key in observed if problems[key[0]][key[2]]["content"] is not None]
    expected = [dict(zip(keys, key, strict=True)) for key in disclosed]
    night.expect_rows("answers.jsonl", keys, tables["answers"], expected)
    for (suite, entry), configuration in run.items():
        own = where(tables["answers"], suite=suite, entry=entry)
        listed = where(tables["problems"], suite=suite)
        is_whole = all(row["content"] and row["problem_id"] in problems[suite] for row in listed)
        if configuration["answers_digest"] and is_whole and not where(own, is_redacted=True):
            rows = (row | observed[tuple(row[key] for key in keys)] for row in own)
            parts = sorted([*(row[name] for name in RECORDED), sha256(row["text"])] for row in rows)
            night.require(
                sha256(canonical_json(parts)) == configuration["answers_digest"],
                f"answers.jsonl, {suite} / {entry}: these are not the answers that were recorded",
            )
