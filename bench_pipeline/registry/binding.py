"""Where a night stands against the log: who is on its public board, and what departs from the plan.

A night is bound to the log as it was when the night was scored, so later records do not change it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from bench_pipeline.config.submissions import model_family
from bench_pipeline.digests import digest
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.project import Project, parse_date
from bench_pipeline.recompute.history import DECLARED, is_placed_as, logged_entries
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry import secrets
from bench_pipeline.registry.commitments import Commitments, open_retired
from bench_pipeline.registry.log import read_log, remember
from bench_pipeline.registry.method import departures
from bench_pipeline.registry.variants import Graded, Variant
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.registry import OPENINGS, REGISTRATIONS
from bench_pipeline.tables.scoring import LEADERBOARD, PASS_AT_K, SCOREBOARD, WINDOWS
from bench_pipeline.warehouse.store import Row

_COUNTS = ("n_variants", "n_unregistered")

# A registered entry, and its row of `scoreboard` if it was run.
_Pair = tuple[Row, Row | None]


@dataclass(frozen=True)
class Standing:
    day: date
    # Those that the night is bound to. With none, the whole night is exploratory.
    records: list[Row]
    n_later_records: int
    commitments: Commitments
    # Rows of `registrations`. A registered one also has what its record says.
    entries: list[Row]
    departures: list[str]

    @property
    def is_registered(self) -> bool:
        return bool(self.records) and not self.departures

    @property
    def registrations(self) -> list[Row]:
        return [record for record in self.records if record["kind"] == "registration"]

    @property
    def public_entries(self) -> list[Row]:
        return [row for row in self.entries if not self.records or row["status"] != "exploratory"]


def bind_night(project: Project, day: date) -> Standing:
    records = read_log(project)
    standing = _standing(project, day, records, 0)
    remember(project.warehouse, records)
    open_retired(project, day, records, standing.commitments.secret)
    head = {"log_head": records[-1]["id"] if records else None}
    names = REGISTRATIONS.schema.names
    rows = [{name: row.get(name) for name in names} | head for row in standing.entries]
    project.warehouse.write(REGISTRATIONS, rows, day)
    return standing


def standing_of(project: Project, day: date) -> Standing:
    records, bound = read_log(project), project.warehouse.dicts(REGISTRATIONS, day)
    ids = [None, *(record["id"] for record in records)]
    n_records = ids.index(bound[0]["log_head"]) if bound else 0
    standing = _standing(project, day, records[:n_records], len(records) - n_records)
    counts = {(row["entry"], Variant.of(row)): row for row in bound}
    for row in standing.entries:
        then = counts.get((row["entry"], Variant.of(row)), row)
        row.update({name: then[name] for name in _COUNTS})
    return standing


def bind_latest_if_settled(project: Project) -> date | None:
    """A record that makes the latest night whole, as by withdrawing a failed entry, is about it."""
    for day in project.warehouse.dates(LEADERBOARD)[-1:]:
        windows = project.warehouse.dicts(WINDOWS, day)
        if not (windows and windows[0]["n_nights"]) or _is_settled(standing_of(project, day)):
            return None
        if _is_settled(_standing(project, day, read_log(project), 0)):
            return bind_night(project, day).day
    return None


def _is_settled(standing: Standing) -> bool:
    active = (row for row in standing.entries if row["status"] == "registered")
    return standing.is_registered and all(row["is_complete"] for row in active)


def openings(project: Project, standing: Standing) -> list[Row]:
    rows = project.warehouse.dicts(OPENINGS) if standing.records else []
    logged = standing.commitments.logged
    due = (row for row in rows if row["opened_on"] <= standing.day and row["commitment"] in logged)
    return sorted(due, key=lambda row: row["commitment"])


def _standing(project: Project, day: date, records: list[Row], n_later: int) -> Standing:
    scoreboard = project.warehouse.dicts(SCOREBOARD, day)
    registered = [*logged_entries(records).values()]
    pairs = [(each, _score_of(each, registered, scoreboard)) for each in registered]
    taken = {(each["suite"], each["entry"]) for each, score in pairs if score}
    rows = [_row(pair, registered, taken) for pair in pairs]
    rows += [
        score | {"status": "exploratory", "is_run": True}
        for score in scoreboard
        if (score["suite"], score["entry"]) not in taken
    ]
    graded = Graded.read(project.warehouse)
    ever = [Variant.of(each) for record in records for each in record.get("entries", ())]
    unregistered = Counter(
        each.suite for each in graded.distinct(graded.families) - graded.distinct(ever)
    )
    for row in rows:
        # The log's own name for a model may be redacted.
        family = graded.families.get(Variant.of(row), model_family(row["model"]))
        row["n_variants"] = len(graded.of_family(row["suite"], family))
        row["n_unregistered"] = unregistered[row["suite"]]
    commitments = Commitments.in_log(records, secrets.read_salt(project.root))
    found = [*_departures(project, day, records, commitments, pairs)] if records else []
    return Standing(day, records, n_later, commitments, rows, found)


def _score_of(entry: Row, registered: Sequence[Row], scoreboard: Sequence[Row]) -> Row | None:
    for score in scoreboard:
        if all(score[name] == entry[name] for name in ("suite", "entry", "config_digest")):
            # An entry whose file could not be read has no answers to tell its variants apart.
            is_unread = not score["answers_digest"] and not score["n_samples"]
            if score["answers_digest"] == entry["answers_digest"] or (
                is_unread and _has_its_id(entry, registered)
            ):
                return score
    return None


def _has_its_id(entry: Row, registered: Sequence[Row]) -> bool:
    """Whether, of the entries that have had its id, it is the one that has it now."""
    same = [e for e in registered if (e["suite"], e["entry"]) == (entry["suite"], entry["entry"])]
    return entry is next((each for each in same if not each["withdrawn_reason"]), same[-1])


def _row(pair: _Pair, registered: Sequence[Row], taken: set[tuple[str, str]]) -> Row:
    (entry, score), name = pair, pair[0]["entry"]
    if not score and ((entry["suite"], name) in taken or not _has_its_id(entry, registered)):
        name += f"@{digest([entry['config_digest'], entry['answers_digest']])[:8]}"
    status = "withdrawn" if entry["withdrawn_reason"] else "registered"
    last = entry["last_run_date"] and parse_date(entry["last_run_date"])
    run = {"is_run": bool(score), "is_complete": bool(score and score["status"] == "complete")}
    return entry | run | {"entry": name, "status": status, "last_run_date": last}


def _departures(
    project: Project,
    day: date,
    records: Sequence[Row],
    commitments: Commitments,
    pairs: Sequence[_Pair],
) -> Iterator[str]:
    warehouse = project.warehouse
    latest = next(each for each in reversed(records) if each["kind"] == "registration")
    ks = {row["k"] for row in warehouse.dicts(PASS_AT_K, day)}
    yield from departures(latest["plan"], day, warehouse.rows(WINDOWS, day), ks)
    problems, redactor = warehouse.dicts(PROBLEMS, day), Redactor(project)
    scored = {row["suite"] for row in warehouse.dicts(SCOREBOARD, day)}
    promised = {suite["suite"]: suite["problems"] for suite in latest["suites"]}
    for name in dict.fromkeys([*promised, *(each["suite"] for each, score in pairs if score)]):
        own = [row for row in problems if row["suite"] == name and name in scored]
        if changes := [*_problem_changes(promised.get(name, []), own, commitments)]:
            yield f"{name} has {' and '.join(changes)}"
    for entry, score in pairs:
        for name in DECLARED if score else ():
            value = score and score[name]
            if str(redactor.text(value) if isinstance(value, str) else value) != str(entry[name]):
                yield f"`{name}` of {entry['entry']} is not as registered"


def _problem_changes(logged: list[Row], rows: list[Row], commitments: Commitments) -> Iterator[str]:
    promised = {each["commitment"]: each for each in logged}
    found = {}
    for row in rows:
        kept = commitments.find(row["problem_digest"])
        found[kept.value if kept else row["problem_digest"]] = row
    is_unsalted = not commitments.secret and any(each["split"] == "held_out" for each in logged)
    cause = f" ({secrets.SALT_FILE} is not here)" if is_unsalted else ""
    if new := found.keys() - promised.keys():
        yield f"{counted(len(new), 'problem')} not registered{cause}"
    if gone := promised.keys() - found.keys():
        yield f"{counted(len(gone), 'problem')} registered and gone"
    shared = (each for each in promised if each in found)
    if moved := [found[e]["problem_id"] for e in shared if not is_placed_as(promised[e], found[e])]:
        yield f"{counted(len(moved), 'problem')} in another split ({abbreviated(moved, 3)})"
