"""What a log says once its records are read in order: who is registered, and what was amended."""

from collections.abc import Iterator, Sequence

from bench_pipeline.recompute.folder import Record

REPLACED, SUITE_REMOVED = "a later registration took its id", "its suite was removed"
# What an entry declares beside its configuration.
DECLARED = ("samples", "refresh", "training_cutoff", "conflict_of_interest", "submitted_by")


def entry_key(row: Record) -> tuple[str, ...]:
    return row["entry"].partition("@")[0], row["suite"], row["config_digest"], row["answers_digest"]


def logged_entries(records: Sequence[Record]) -> dict[tuple[str, ...], Record]:
    """Every entry that was ever registered on a suite, as its latest record has it."""
    entries: dict[tuple[str, ...], Record] = {}
    for record in records:
        for score in record["last_scores"]:
            entries[entry_key(score)] |= score
        ids = {(each["suite"], each["entry"]) for each in record.get("entries", ())}
        for each in (each for each in entries.values() if not each["withdrawn_reason"]):
            if record["kind"] == "withdrawal":
                each["withdrawn_reason"] = (
                    record["reason"] if each["entry"] == record["entry"] else None
                )
            elif each["suite"] not in (suite["suite"] for suite in record["suites"]):
                each["withdrawn_reason"] = SUITE_REMOVED
            elif (each["suite"], each["entry"]) in ids:
                each["withdrawn_reason"] = REPLACED
        for new in record.get("entries", ()):
            first = {
                "registered_at": record["signed_at"],
                "last_run_date": None,
                "last_pass_at_1": None,
            }
            # Answers that only gained problems are the same entry still.
            shorter = entry_key(new | {"answers_digest": new["extends"]})
            before = entries.pop(shorter) if new["extends"] else entries.get(entry_key(new), first)
            entries[entry_key(new)] = before | new | {"withdrawn_reason": None}
    return entries


def is_placed_as(logged: Record, problem: Record) -> bool:
    """Retiring is the one move that needs no new record."""
    split = (
        "held_out" if problem["retired_on"] and logged["split"] == "held_out" else problem["split"]
    )
    return logged["split"] == split and all(
        logged[name] == problem[name] for name in ("frozen_splits", "is_regression")
    )


def amendments_of(records: Sequence[Record]) -> list[Record]:
    """Every change but an addition. Each has the same keys, and `names` says to what."""
    found = []
    for number, record in enumerate(records):
        earlier = [each for each in records[:number] if each["kind"] == "registration"]
        if earlier and record["kind"] == "registration":
            found += [
                {"sequence": number, "has_results": record["has_results"]}
                | {"suite": suite, "change": change, "names": sorted(names)}
                for suite, change, names in changes_since(earlier, record)
                if names
            ]
    return found


def changes_since(
    earlier: list[Record], new: Record
) -> Iterator[tuple[str | None, str, list[str]]]:
    old, suites = earlier[-1], {each["suite"]: each for each in new["suites"]}
    plans = [each["plan"] | {"hypothesis": each["hypothesis"]} for each in (old, new)]
    yield None, "plan", [name for name in plans[0] if plans[0][name] != plans[1].get(name)]
    yield None, "suites_removed", [s["suite"] for s in old["suites"] if s["suite"] not in suites]
    for was in (each for each in old["suites"] if each["suite"] in suites):
        suite = suites[was["suite"]]
        now = {each["problem_id"]: each for each in suite["problems"]}
        ids = {each["problem_id"] for each in was["problems"]}
        kept = [
            (each, now[each["problem_id"]]) for each in was["problems"] if each["problem_id"] in now
        ]
        yield was["suite"], "problems_removed", [*ids - now.keys() - {*suite["retired"]}]
        changed = [a["problem_id"] for a, b in kept if a["commitment"] != b["commitment"]]
        yield was["suite"], "problems_changed", changed
        moved = [a["problem_id"] for a, b in kept if not is_placed_as(a, b)]
        yield was["suite"], "problems_moved", moved
    declared = {(e["suite"], e["entry"]): e for each in earlier for e in each["entries"]}
    for name in DECLARED:
        entries = (
            e for e in new["entries"] if declared.get((e["suite"], e["entry"]), e)[name] != e[name]
        )
        yield None, name, [*{each["entry"] for each in entries}]


def log_notes(records: Sequence[Record]) -> Iterator[str]:
    """What a reader should know, taken from the signed log and not from the board's own words."""
    for each in logged_entries(records).values():
        place = f"{each['entry']} on {each['suite']}"
        if each["is_late"]:
            yield f"{place} was registered after it had results."
        if each["withdrawn_reason"]:
            yield f"{place} is withdrawn: {each['withdrawn_reason']}"
        if each["conflict_of_interest"]:
            yield f"{place} declares a conflict of interest: {each['conflict_of_interest']}"
    for each in amendments_of(records):
        if each["has_results"]:
            yield f"Amended after results existed: {amendment_in_words(each)}."


def amendment_in_words(amendment: Record) -> str:
    names, change = amendment["names"], amendment["change"]
    listed = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if names[6:] else "")
    if change in DECLARED:
        return f"`{change}` changed for {listed}"
    if change == "plan":
        return f"the plan's {listed} changed"
    noun, _, verb = change.partition("_")
    place = f" of {amendment['suite']}" if amendment["suite"] else ""
    return f"{len(names)} {noun if names[1:] else noun[:-1]}{place} {verb} ({listed})"
