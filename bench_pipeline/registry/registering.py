"""Writing a registration or a withdrawal into the log."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.project import Project
from bench_pipeline.recompute.history import entry_key, logged_entries
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry import secrets
from bench_pipeline.registry.log import append, logged_problems, read_log
from bench_pipeline.registry.proposal import Proposal
from bench_pipeline.registry.variants import Graded, Variant
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.store import Row


class Registered(NamedTuple):
    record: Row
    # False if the log's latest registration says the same.
    is_new: bool
    new_key: Path | None = None


def register(project: Project, key_file: Path | None = None, dry_run: bool = False) -> Registered:
    """Registers every entry that is neither exploratory nor withdrawn, the suites and the plan."""
    with project.warehouse.lock("registry"):
        records, kept_salt = read_log(project), secrets.read_salt(project.root)
        if not kept_salt and any(each["split"] == "held_out" for each in logged_problems(records)):
            fault = "it is gone, and without it no held-out problem can be matched or opened."
            raise InputError.at(project.root / secrets.SALT_FILE, None, f"{fault} Restore it.")
        proposal = Proposal(project, records, kept_salt or secrets.new_salt())
        body = proposal.body()
        if _repeats(body, records):
            return Registered(body, is_new=False)
        if dry_run:
            return Registered(body, is_new=True)
        key, new_key = _key(project, key_file, records)
        held_out = [each for own in proposal.problems.values() for each in own if each.is_held_out]
        if held_out and not kept_salt:
            secrets.keep_salt(project.root, proposal.salt)
        record = append(project, records, body | _results_so_far(project, records), key)
        # So that a version can be opened even if it is corrected before any night uses it.
        versions = (
            {"problem_digest": each.digest, "content": json.dumps(each.content)}
            for each in held_out
        )
        project.warehouse.add(PROBLEM_VERSIONS, versions)
    return Registered(record, True, new_key)


def withdraw(project: Project, entry: str, reason: str, key_file: Path | None = None) -> Row:
    with project.warehouse.lock("registry"):
        records = read_log(project)
        entries = logged_entries(records).values()
        if entry not in (active := {e["entry"] for e in entries if not e["withdrawn_reason"]}):
            hint = suggestion(entry, active) if active else "No entry is."
            raise InputError(f"{entry!r} is not registered, or is withdrawn already. {hint}")
        body: Row = {"kind": "withdrawal", "entry": entry, "reason": Redactor(project).text(reason)}
        body |= _results_so_far(project, records)
        return append(project, records, body, _key(project, key_file, records)[0])


def _key(
    project: Project, key_file: Path | None, records: Sequence[Row]
) -> tuple[Ed25519PrivateKey, Path | None]:
    path = key_file or project.root / secrets.KEY_FILE
    if is_first := not (key_file or records or path.exists()):
        secrets.create_key(path)
    if not path.exists() and not key_file:
        raise InputError(f"{path} is not here. Give the key that began the log with --key FILE.")
    return secrets.read_key(path), path if is_first else None


def _results_so_far(project: Project, records: Sequence[Row]) -> Row:
    """Signed with every record, so that an entry's score outlasts its withdrawal."""
    known, scores = logged_entries(records), {}
    columns = ["run_date", "entry", *Variant._fields, "pass_at_1"]
    for row in project.warehouse.read(SCOREBOARD, columns=columns).to_pylist():
        if entry_key(row) in known and row["pass_at_1"] is not None:
            last = {
                "last_run_date": str(row.pop("run_date")),
                "last_pass_at_1": row.pop("pass_at_1"),
            }
            scores[entry_key(row)] = row | last
    has_results = bool(Graded.read(project.warehouse).families)
    return {"has_results": has_results, "last_scores": [*scores.values()]}


def _repeats(body: Row, records: Sequence[Row]) -> bool:
    if not records:
        return False
    latest = next(each for each in reversed(records) if each["kind"] == "registration")
    known = logged_entries(records)
    return all(latest[name] == body[name] for name in body.keys() - {"entries"}) and all(
        (each | {"withdrawn_reason": None}).items()
        <= (known.get(entry_key(each), {}) | {"extends": None}).items()
        for each in body["entries"]
    )
