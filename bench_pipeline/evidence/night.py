"""Where a night stands against the log: who is on its public board, and what departs from the plan.

A night is bound to the log as it was when the night was scored, so later records do not change it.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date

from bench_pipeline.config.submissions import model_family
from bench_pipeline.digests import digest
from bench_pipeline.errors import counted
from bench_pipeline.evidence import secrets
from bench_pipeline.evidence.commitments import Commitments, open_retired
from bench_pipeline.evidence.entries import Variant, graded_variants, registered_entries
from bench_pipeline.evidence.log import read_log, remember
from bench_pipeline.evidence.plan import departures
from bench_pipeline.project import Project
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.corpus import PROBLEMS
from bench_pipeline.warehouse.tables.evidence import OPENINGS, REGISTRATIONS
from bench_pipeline.warehouse.tables.scoring import PASS_AT_K, SCOREBOARD, WINDOWS

_COUNTS = ("n_variants", "n_unregistered")

# A registered entry, and its row of `scoreboard` if it was run.
_Pair = tuple[Row, Row | None]


@dataclass(frozen=True)
class Standing:
    day: date
    # Empty if no registered entry was run, which makes the whole night exploratory.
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
    """A night that was scored before the first registration takes the whole log."""
    records, bound = read_log(project), project.warehouse.rows(REGISTRATIONS, day)
    ids = [record["id"] for record in records]
    head = bound[0]["log_head"] if bound else None
    n_records = ids.index(head) + 1 if head in ids else len(ids)
    standing = _standing(project, day, records[:n_records], len(ids) - n_records)
    if head or not standing.records:
        counts = {(row["entry"], Variant.of(row)): row for row in bound}
        for row in standing.entries:
            then = counts.get((row["entry"], Variant.of(row)), row)
            row.update({name: then[name] for name in _COUNTS})
    return standing


def openings(project: Project, standing: Standing) -> list[Row]:
    rows = project.warehouse.rows(OPENINGS) if standing.records else []
    logged = standing.commitments.logged
    due = (row for row in rows if row["opened_on"] <= standing.day and row["commitment"] in logged)
    return sorted(due, key=lambda row: row["commitment"])


def _standing(project: Project, day: date, records: list[Row], n_later: int) -> Standing:
    scoreboard = project.warehouse.rows(SCOREBOARD, day)
    registered = [*registered_entries(records).values()]
    pairs = [(each, _score_of(each, registered, scoreboard)) for each in registered]
    if not any(score for _, score in pairs):
        records, pairs = [], []
    taken = {(each["suite"], each["entry"]) for each, score in pairs if score}
    rows = [_row(pair, registered, taken) for pair in pairs]
    rows += [
        score | {"status": "exploratory", "is_run": True}
        for score in scoreboard
        if (score["suite"], score["entry"]) not in taken
    ]
    graded = graded_variants(project.warehouse)
    variants = Counter((variant.suite, family) for variant, family in graded.items())
    unregistered = Counter(each.suite for each in graded.keys() - map(Variant.of, registered))
    for row in rows:
        # The log's own name for a model may be redacted.
        family = graded.get(Variant.of(row), model_family(row["model"]))
        row["n_variants"] = variants[row["suite"], family]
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
    return entry | {"entry": name, "status": status, "is_run": bool(score)}


def _departures(
    project: Project,
    day: date,
    records: Sequence[Row],
    commitments: Commitments,
    pairs: Sequence[_Pair],
) -> Iterator[str]:
    warehouse = project.warehouse
    latest = next(each for each in reversed(records) if each["kind"] == "registration")
    ks = {row["k"] for row in warehouse.rows(PASS_AT_K, day)}
    yield from departures(latest["plan"], day, warehouse.rows(WINDOWS, day), ks)
    problems = warehouse.rows(PROBLEMS, day)
    promised = {suite["suite"]: set(suite["problems"]) for suite in latest["suites"]}
    is_unsalted = not commitments.secret and any(each["n_held_out"] for each in latest["suites"])
    for name in dict.fromkeys([*promised, *(each["suite"] for each, score in pairs if score)]):
        own = (row["problem_digest"] for row in problems if row["suite"] == name)
        found = {kept.value if (kept := commitments.find(each)) else each for each in own}
        if changes := [
            f"{counted(len(changed), 'problem')} {how}"
            for changed, how in (
                (found - promised.get(name, set()), "not registered"),
                (promised.get(name, set()) - found, "registered and gone"),
            )
            if changed
        ]:
            cause = f" ({secrets.SALT_FILE} is not here)" if is_unsalted else ""
            yield f"{name} has {' and '.join(changes)}{cause}"
    for entry, score in pairs:
        for name in ("samples", "training_cutoff"):
            if score and str(score[name]) != str(entry[name]):
                yield f"`{name}` of {entry['entry']} is not as registered"
