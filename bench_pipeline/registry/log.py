"""The registration log: signed records, each of which holds the digest of the one before.

A record is a line of JSON. Its `id` is the SHA-256 of the record without `id` and `signature`, with
sorted keys, no spaces and ASCII escapes. `signature` is Ed25519 over the same bytes, by the key of
the first record, and `previous` is the id before it.
"""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from pydantic import Discriminator, TypeAdapter, ValidationError

from bench_pipeline.digests import canonical, text_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_jsonl
from bench_pipeline.files.atomic import replacing
from bench_pipeline.registry.amendments import Amendment, amendments_of
from bench_pipeline.registry.history import EntryKey, LoggedEntry, logged_entries
from bench_pipeline.registry.records import (
    Record,
    RegisteredProblem,
    Registration,
    RegistrationTerms,
    ResultsSoFar,
    WithdrawalTerms,
)
from bench_pipeline.tables.registry import LogRecordRow

LOG_FILE = "registry/log.jsonl"
LOG_VERSION = 1
_RESTORE = "The log is append-only. Restore it from git, or from registry.jsonl on the site."


@dataclass(frozen=True)
class Log:
    """It is false if it has no record."""

    records: Sequence[Record] = ()
    # Each record as it was signed. Its type may have gained a field since.
    lines: Sequence[str] = ()

    def __len__(self) -> int:
        return len(self.records)

    @property
    def head(self) -> str | None:
        return self.records[-1].id if self.records else None

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    @property
    def registrations(self) -> list[Registration]:
        return [record for record in self.records if isinstance(record, Registration)]

    @cached_property
    def entries(self) -> dict[EntryKey, LoggedEntry]:
        return logged_entries(self.records)

    @cached_property
    def amendments(self) -> list[Amendment]:
        return amendments_of(self.registrations)

    def problems(self, suite: str | None = None) -> list[RegisteredProblem]:
        """Of every registration, the oldest first."""
        return [each for record in self.registrations for each in record.problems(suite)]

    def rows(self) -> list[LogRecordRow]:
        return [
            LogRecordRow(record_id=r.id, sequence=r.sequence, kind=r.kind, signed_at=r.signed_at)
            for r in self.records
        ]

    def up_to(self, head: str | None) -> "Log":
        heads = [None, *(record.id for record in self.records)]
        if head not in heads:
            fault = f"{LOG_FILE} has lost the record {head!s:.16}, which a night refers to."
            raise BenchError(f"{fault} {_RESTORE}")
        n = heads.index(head)
        return Log(self.records[:n], self.lines[:n])

    def with_line(self, line: str) -> "Log":
        """Its signature is not checked here."""
        record = _reader().validate_python(json.loads(line))
        return Log([*self.records, record], [*self.lines, line])


@cache
def _reader() -> TypeAdapter[Record]:
    return TypeAdapter(Annotated[Record, Discriminator("kind")])


def read_log(root: Path, seen: Iterable[LogRecordRow]) -> Log:
    """Every record, checked. A chain shows any change but the loss of its last records, so those
    that were `seen` before must be there too. A project that never registered has none."""
    path, log = root / LOG_FILE, Log()
    for line, document in read_jsonl(path) if path.exists() else ():
        if fault := _fault(document, log):
            raise BenchError(f"{path}, line {line}: {fault}. {_RESTORE}")
        if document.get("log_version") != LOG_VERSION:
            raise InputError.at(path, line, "a later release wrote this. Upgrade bench-pipeline.")
        try:
            log = log.with_line(canonical(document))
        except ValidationError:
            fault = "the record does not have the expected form"
            raise BenchError(f"{path}, line {line}: {fault}. {_RESTORE}") from None
    ids = {record.id for record in log.records}
    for lost in (row for row in seen if row.record_id not in ids):
        raise BenchError(f"{path} has lost the record signed at {lost.signed_at}. {_RESTORE}")
    return log


def append(
    root: Path,
    log: Log,
    terms: RegistrationTerms | WithdrawalTerms,
    results: ResultsSoFar,
    key: Ed25519PrivateKey,
) -> Log:
    """Hold the project's lock `registry` from reading `log` until this returns."""
    public_key = key.public_key().public_bytes_raw().hex()
    if log and log.records[0].signing_key != public_key:
        first = log.records[0].signing_key[:16]
        raise InputError(f"the log is signed with the key {first}. Pass that key with --key.")
    signed = {
        **asdict(terms),
        **asdict(results),
        "log_version": LOG_VERSION,
        "sequence": len(log),
        "previous": log.head,
        "signed_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "signing_key": public_key,
    }
    text = canonical(signed)
    seal = {"id": text_digest(text), "signature": key.sign(text.encode()).hex()}
    longer = log.with_line(canonical(signed | seal))
    with replacing(root / LOG_FILE) as draft:
        draft.write_text(longer.text, "utf-8")
    return longer


def _fault(document: Mapping[str, Any], earlier: Log) -> str | None:
    text = canonical({name: document[name] for name in document.keys() - {"id", "signature"}})
    if document.get("id") != text_digest(text):
        return "the record was changed"
    if document.get("previous") != earlier.head:
        return "the record does not follow the one before it"
    try:
        key = bytes.fromhex(earlier.records[0].signing_key if earlier else document["signing_key"])
        signature = bytes.fromhex(document["signature"])
        Ed25519PublicKey.from_public_bytes(key).verify(signature, text.encode())
    except (InvalidSignature, KeyError, TypeError, ValueError):
        return "the record is not signed by the log's key"
    return None
