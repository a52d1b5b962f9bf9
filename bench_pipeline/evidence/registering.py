"""Writing a registration or a withdrawal into the log."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError, suggestion
from bench_pipeline.evidence import secrets
from bench_pipeline.evidence.commitments import Commitments
from bench_pipeline.evidence.entries import (
    REPLACED,
    Variant,
    graded_variants,
    has_results,
    registered_entries,
)
from bench_pipeline.evidence.log import append, logged_suites, read_log
from bench_pipeline.evidence.plan import plan_of
from bench_pipeline.evidence.redactor import Redactor
from bench_pipeline.evidence.submissions import require_policy
from bench_pipeline.generation.identity import config_digest, harness
from bench_pipeline.generation.nightly import recording_for
from bench_pipeline.project import Project
from bench_pipeline.warehouse.store import Row
from bench_pipeline.warehouse.tables.corpus import PROBLEM_VERSIONS

_DECLARED = {"samples", "training_cutoff", "base", "budget_usd"}


class Registered(NamedTuple):
    record: Row
    # False if the log's latest registration says the same.
    is_new: bool
    new_key: Path | None = None


def register(project: Project, key_file: Path | None = None, dry_run: bool = False) -> Registered:
    """Registers every entry that is neither exploratory nor withdrawn, the suites and the plan."""
    with project.warehouse.lock("registry"):
        records, kept_salt = read_log(project), secrets.read_salt(project.root)
        if not kept_salt and any(suite["n_held_out"] for suite in logged_suites(records)):
            fault = "it is gone, and without it no held-out problem can be matched or opened."
            raise InputError.at(project.root / secrets.SALT_FILE, None, f"{fault} Restore it.")
        salt, redactor = kept_salt or secrets.new_salt(), Redactor(project)
        suites = {suite.id: project.problems(suite) for suite in project.config.suites}
        hypothesis = project.config.registration.hypothesis
        body: Row = {
            "kind": "registration",
            "benchmark": project.config.benchmark.name,
            "hypothesis": hypothesis and redactor.text(hypothesis),
            "plan": plan_of(project.config),
            "suites": [_suite(project, *each, records, salt) for each in suites.items()],
            "entries": [*_entries(project, suites, records, redactor)],
        }
        if not body["entries"]:
            raise InputError("every entry is exploratory or withdrawn, so none can be registered.")
        if _repeats(body, records):
            return Registered(body, is_new=False)
        if dry_run:
            return Registered(body, is_new=True)
        key, new_key = _key(project, key_file, records)
        held_out = [each for own in suites.values() for each in own if each.is_held_out]
        if held_out and not kept_salt:
            secrets.keep_salt(project.root, salt)
        record = append(project, records, body, key)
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
        entries = registered_entries(records).values()
        if entry not in (active := {e["entry"] for e in entries if not e["withdrawn_reason"]}):
            hint = suggestion(entry, active) if active else "No entry is."
            raise InputError(f"{entry!r} is not registered, or is withdrawn already. {hint}")
        body = {"kind": "withdrawal", "entry": entry, "reason": Redactor(project).text(reason)}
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


def _suite(
    project: Project, name: str, problems: Sequence[Problem], records: Sequence[Row], salt: str
) -> Row:
    commitments, digests = Commitments.in_log(records, salt), {each.digest for each in problems}
    seen = project.warehouse.find(PROBLEM_VERSIONS, digests, ["problem_digest"])
    was_late = {each for suite in logged_suites(records) for each in suite["late"]}
    values, late = [], []
    for problem in problems:
        found = commitments.find(problem.digest)
        kept = found or (commitments.salted(problem.digest) if problem.is_held_out else None)
        values.append(value := kept.value if kept else problem.digest)
        if value in was_late or (not found and problem.digest in seen):
            late.append(value)
    return {
        "suite": name,
        "commitment": digest(sorted(values)),
        "problems": sorted(values),
        "late": sorted(late),
        "n_held_out": sum(problem.is_held_out for problem in problems),
    }


def _entries(
    project: Project, suites: dict[str, list[Problem]], records: Sequence[Row], redactor: Redactor
) -> Iterator[Row]:
    known, graded = registered_entries(records), graded_variants(project.warehouse)
    # An entry that was in time stays so when it takes on another suite.
    lateness = {(name, variant[1:]): row["is_late"] for (name, variant), row in known.items()}
    for entry in project.config.entries:
        if entry.id in project.config.registration.exploratory:
            continue
        texts = {name: getattr(entry, name) for name in ("conflict_of_interest", "submitted_by")}
        for suite in project.config.suites_of(entry):
            answers = None
            if entry.is_recorded:
                answers = recording_for(project, entry, suite, suites[suite.id]).digest
            variant = Variant(suite.id, config_digest(entry), answers)
            earlier = known.get((entry.id, variant))
            if earlier and earlier["withdrawn_reason"] not in (None, REPLACED):
                continue
            if not earlier and entry.submitted_by and project.config.submissions:
                require_policy(project, entry, project.config.submissions)
            yield (
                {"entry": entry.id, "model": redactor.setting(entry.model)}
                | {"harness": harness(entry), **variant._asdict()}
                | entry.model_dump(mode="json", include=_DECLARED)
                | {name: text and redactor.text(text) for name, text in texts.items()}
                | {"is_late": lateness.get((entry.id, variant[1:]), has_results(variant, graded))}
            )


def _repeats(body: Row, records: Sequence[Row]) -> bool:
    if not records:
        return False
    latest = next(each for each in reversed(records) if each["kind"] == "registration")
    known = registered_entries(records)
    return all(latest[name] == body[name] for name in body.keys() - {"entries"}) and all(
        (each | {"withdrawn_reason": None}).items()
        <= known.get((each["entry"], Variant.of(each)), {}).items()
        for each in body["entries"]
    )
