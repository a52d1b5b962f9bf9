"""What a log says once its records are read in order: who is registered, and what was amended."""

from collections.abc import Iterable, Iterator, Sequence

from bench_pipeline.recompute.folder import Record

REPLACED, SUITE_REMOVED = "a later registration took its id", "its suite was removed"
# What an entry declares beside its configuration.
DECLARED = ("samples", "refresh", "training_cutoff", "conflict_of_interest", "submitted_by")
LANGUAGE = {
    "toolchain_digest": "toolchain or image",
    "profile_digest": "language profile",
    "lock_digest": "set of packages",
}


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


def fellows(groups: Iterable[Iterable[str]], among: set[str]) -> dict[str, set[str]]:
    """The group of each of some problems, counting only those."""
    found = {name: {name} for name in among}
    for members in map(among.intersection, groups):
        found |= dict.fromkeys(members, members)
    return found


def amendments_of(records: Sequence[Record]) -> list[Record]:
    """Every change but an addition. Each has the same keys, and `names` says to what."""
    found = []
    for number, record in enumerate(records):
        earlier = [each for each in records[:number] if each["kind"] == "registration"]
        if record["kind"] == "registration":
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
    named = {*(new.get("nights") or ())}
    before = {day for each in earlier[-1:] for day in each.get("nights") or ()}
    run = new.get("nights_with_results")
    yield None, "nights_named", [day for day in named - before if day in (run or ())]
    yield None, "nights_dropped", [*before - named]
    if not earlier:
        return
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
        if was.get("language") and suite.get("language"):
            x, y = (fellows(each["groups"], ids & now.keys()) for each in (was, suite))
            yield was["suite"], "problems_regrouped", [name for name in x if x[name] != y[name]]
            a, b = was["language"], suite["language"]
            yield was["suite"], "language", [part for k, part in LANGUAGE.items() if a[k] != b[k]]
    declared = {(e["suite"], e["entry"]): e for each in earlier for e in each["entries"]}
    for name in DECLARED if run is None else (*DECLARED, "budget_usd"):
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
    for record in [each for each in records if each["kind"] == "registration"][-1:]:
        if nights := record.get("nights"):
            yield f"Named nights: {len(nights)}, from {nights[0]} to {nights[-1]}."
    for each in amendments_of(records):
        if each["has_results"]:
            yield f"Amended after results existed: {amendment_in_words(each)}."


def amendment_in_words(amendment: Record) -> str:
    names, change = amendment["names"], amendment["change"]
    listed = ", ".join(names[:6]) + (f" and {len(names) - 6} more" if names[6:] else "")
    if change == "language":
        return f"the {listed} of {amendment['suite']} changed"
    if change in (*DECLARED, "budget_usd"):
        return f"`{change}` changed for {listed}"
    if change == "plan":
        return f"the plan's {listed} changed"
    noun, _, verb = change.partition("_")
    place = f" of {amendment['suite']}" if amendment["suite"] else ""
    return f"{len(names)} {noun if names[1:] else noun[:-1]}{place} {verb} ({listed})"
