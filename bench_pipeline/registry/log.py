"""The registration log: signed records, each of which holds the digest of the one before."""

from collections.abc import Sequence
from datetime import UTC, datetime

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

from bench_pipeline.digests import canonical, text_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_jsonl
from bench_pipeline.files.atomic import replacing
from bench_pipeline.project import Project
from bench_pipeline.tables.registry import LOG_RECORDS
from bench_pipeline.warehouse.store import Row, Warehouse

LOG_FILE = "registry/log.jsonl"
LOG_VERSION = 1
_RESTORE = "The log is append-only. Restore it from git, or from registry.jsonl on the site."


def read_log(project: Project) -> list[Row]:
    """Every record, checked. A project that never registered has none."""
    path = project.root / LOG_FILE
    seen = project.warehouse.dicts(LOG_RECORDS)  # first, for a record may be added meanwhile
    records: list[Row] = []
    for line, record in read_jsonl(path) if path.exists() else ():
        if fault := _fault(record, records):
            raise BenchError(f"{path}, line {line}: {fault}. {_RESTORE}")
        if record["log_version"] != LOG_VERSION:
            raise InputError.at(path, line, "a later release wrote this. Upgrade bench-pipeline.")
        records.append(record)
    ids = {record["id"] for record in records}
    for lost in (row for row in seen if row["record_id"] not in ids):
        raise BenchError(f"{path} has lost the record signed at {lost['signed_at']}. {_RESTORE}")
    return records


def append(project: Project, records: list[Row], body: Row, key: Ed25519PrivateKey) -> Row:
    """Hold the warehouse's lock `registry` from reading `records` until this returns."""
    public_key = key.public_key().public_bytes_raw().hex()
    if records and records[0]["signing_key"] != public_key:
        first = records[0]["signing_key"][:16]
        raise InputError(f"the log was begun with the key {first}, and takes no other. Give --key.")
    signed = body | {
        "log_version": LOG_VERSION,
        "sequence": len(records),
        "previous": records[-1]["id"] if records else None,
        "signed_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "signing_key": public_key,
    }
    text = canonical(signed)
    record = signed | {"id": text_digest(text), "signature": key.sign(text.encode()).hex()}
    with replacing(project.root / LOG_FILE) as draft:
        draft.write_text(log_text([*records, record]), "utf-8")
    remember(project.warehouse, [*records, record])
    return record


def log_text(records: Sequence[Row]) -> str:
    return "".join(f"{canonical(record)}\n" for record in records)


def logged_problems(records: Sequence[Row], suite: str | None = None) -> list[Row]:
    suites = (each for record in records for each in record.get("suites", ()))
    return [row for each in suites if suite in (None, each["suite"]) for row in each["problems"]]


def remember(warehouse: Warehouse, records: Sequence[Row]) -> None:
    """A chain shows a change to any record, but not the loss of its last ones."""
    kept = ("sequence", "kind", "signed_at")
    rows = ({"record_id": each["id"]} | {name: each[name] for name in kept} for each in records)
    warehouse.add(LOG_RECORDS, rows)


def _fault(record: Row, earlier: Sequence[Row]) -> str | None:
    text = canonical({name: record[name] for name in record.keys() - {"id", "signature"}})
    if record.get("id") != text_digest(text):
        return "the record was changed"
    if record.get("previous") != (earlier[-1]["id"] if earlier else None):
        return "the record does not follow the one before it"
    try:
        first_key = bytes.fromhex((earlier[0] if earlier else record)["signing_key"])
        signature = bytes.fromhex(record["signature"])
        Ed25519PublicKey.from_public_bytes(first_key).verify(signature, text.encode())
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return "the record is not signed by the log's key"
    return None
