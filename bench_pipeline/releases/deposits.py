"""Uploading through Zenodo's documented deposit API, to one deposit however it is cut off.

A project has one draft at a time, and a later upload replaces its metadata and our files in it. If
a lost deposit takes longer than _INDEXED_S to be listed, it is left behind as an empty draft.
"""

import hashlib
import json
import math
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import count

from bench_pipeline.board.board import having
from bench_pipeline.errors import BenchError
from bench_pipeline.releases.creators import mark_organisations
from bench_pipeline.releases.receipts import Receipts, recorded_at
from bench_pipeline.releases.release import Files
from bench_pipeline.releases.service import RESUME, Client, Reply, Service
from bench_pipeline.releases.zenodo import FILES, METADATA
from bench_pipeline.tables.releases import ReceiptRow

_DEPOSITS = "/api/deposit/depositions"
_GONE = (404, 410)
_PAGE, _MOST_PAGES = 100, 100
# The list of deposits comes from a search index, which learns of a new one a little later.
_INDEXED_S, _LOOK_EVERY_S = 60, 10


def zenodo_service(is_production: bool) -> Service:
    if is_production:
        return Service.named("Zenodo", "https://zenodo.org", "ZENODO_URL", "ZENODO_TOKEN")
    variables = "ZENODO_SANDBOX_URL", "ZENODO_SANDBOX_TOKEN"
    return Service.named("Zenodo's sandbox", "https://sandbox.zenodo.org", *variables)


def upload(
    client: Client, receipts: Receipts, files: Files, record: int | None, is_final: bool
) -> list[ReceiptRow]:
    """`record` is any published version of the concept to go on with."""
    deposits = _Deposits(client, receipts, json.loads(files[METADATA]))
    deposit = deposits.for_release(record)
    if not deposit["submitted"]:
        if is_final:
            deposits.require_same_version(deposit)
        deposits.note(deposit)
        deposit = deposits.fill(deposit, {name: files[name] for name in FILES if name in files})
        creators = deposits.body["metadata"].get("creators", [])
        mark_organisations(client, int(deposit["id"]), [each["name"] for each in creators])
        if is_final:
            deposit = client.call("POST", f"{_place(deposit)}/actions/publish")
    return [deposits.note(deposit)]


def _place(deposit: Reply) -> str:
    return f"{_DEPOSITS}/{int(deposit['id'])}"


def _version(deposit: Reply) -> str | None:
    version: str | None = deposit["metadata"].get("version")
    return version


def _drafts(deposits: list[Reply]) -> list[Reply]:
    return [each for each in deposits if not each["submitted"]]


@dataclass(frozen=True)
class _Deposits:
    client: Client
    receipts: Receipts
    body: Reply

    def note(self, deposit: Reply, earlier: ReceiptRow | None = None) -> ReceiptRow:
        # A draft's reserved DOI is not kept: the sandbox gives it the prefix of the real service.
        is_out = deposit["submitted"]
        return self.receipts.add(
            "published" if is_out else "draft",
            earlier,
            remote_id=deposit["id"],
            identifier=deposit["doi"] if is_out else None,
            concept_doi=deposit.get("conceptdoi"),
            url=deposit["links"].get("html"),
        )

    def require_same_version(self, draft: Reply) -> None:
        """A night may have run since a person looked the draft over."""
        noted, version = having(self.receipts.rows, remote_id=str(draft["id"])), _version(self.body)
        if noted and noted[-1].version != version:
            raise BenchError(
                f"the draft at {noted[-1].url} is of version {noted[-1].version}, and this "
                f"is {version}. Nothing was published. Name the draft's night with --date, or "
                "upload this version without --final first."
            )

    def for_release(self, record: int | None) -> Reply:
        """The published deposit of this version, or else the one draft that it belongs in."""
        version, unanswered = _version(self.body), self.receipts.unanswered
        for receipt in having(self.receipts.rows, state="published", version=version):
            if published := self._read(receipt.remote_id):
                return published
        last, named = self._last_known(), self._named(record) if record else None
        if named and not (last and last["conceptrecid"] == named["conceptrecid"]):
            last = named
        if last and (not last["submitted"] or _version(last) == version):
            return last
        mine = self._found(last, {version, *(row.version for row in unanswered)}, unanswered)
        drafts = _drafts(mine)
        if same := [each for each in mine if _version(each) == version]:
            return dict(self.client.call("GET", _place(same[0])))
        if drafts and not unanswered:
            raise BenchError(
                f"deposit {int(drafts[0]['id'])} is a new version that was begun elsewhere, and a "
                f"record has one at a time. Publish or discard it at {self.client.service.url}."
            )
        if drafts:
            return dict(self.client.call("GET", _place(drafts[0])))
        return self._begun(max(filter(None, [last, *mine]), key=lambda d: d["id"], default=None))

    def _read(self, number: object) -> Reply | None:
        deposit: Reply | None = self.client.call("GET", _place({"id": number}), absent=_GONE)
        return deposit

    def _last_known(self) -> Reply | None:
        """A draft may have been discarded or published by hand since, and the sandbox wiped."""
        latest = {row.remote_id: row for row in self.receipts.rows if row.remote_id}
        for number in sorted(latest, key=int, reverse=True):
            if deposit := self._read(number):
                if deposit["submitted"] and latest[number].state == "draft":
                    held = having(self.receipts.rows, remote_id=number, version=_version(deposit))
                    self.note(deposit, held[-1] if held else latest[number])
                return deposit
        return None

    def _named(self, record: int) -> Reply:
        if not (deposit := self._read(record)) or not deposit["submitted"]:
            raise BenchError(
                f"zenodo_record is {record}, and {self.client.service.name} has no published "
                "version with that number. Give a version's number, and not the concept's."
            )
        return deposit

    def _found(
        self, last: Reply | None, versions: set[str | None], unanswered: list[ReceiptRow]
    ) -> list[Reply]:
        """The record's deposits. Before it is known, those that bear a version of ours."""
        age = (datetime.now(UTC) - recorded_at(unanswered[-1])).total_seconds() if unanswered else 0
        looks = math.ceil(min(_INDEXED_S - age, _INDEXED_S) / _LOOK_EVERY_S) if unanswered else 0
        while True:
            mine = [
                each
                for each in self._listed()
                if (
                    each["conceptrecid"] == last["conceptrecid"]
                    if last
                    else _version(each) in versions
                )
            ]
            if looks <= 0 or _drafts(mine):
                return mine
            looks -= 1
            self.client.wait(_LOOK_EVERY_S, "An earlier upload may have made a deposit")

    def _listed(self) -> list[Reply]:
        found: list[Reply] = []
        for page in count(1):
            query = {"page": page, "size": _PAGE, "all_versions": "true"}
            found += (listed := self.client.call("GET", _DEPOSITS, params=query))
            if len(listed) < _PAGE or page == _MOST_PAGES:
                break
        return found

    def _begun(self, latest: Reply | None) -> Reply:
        with self.receipts.asking():
            if not latest:
                # With the version in the first request, a deposit can be found without its id.
                return dict(self.client.call("POST", _DEPOSITS, json=self.body))
            reply = self.client.call("POST", f"{_place(latest)}/actions/newversion")
        # Zenodo's manual says that the reply is the old version, and its source sends the new one.
        return dict(
            self.client.call("GET", reply["links"]["latest_draft"]) if reply["submitted"] else reply
        )

    def fill(self, draft: Reply, files: Files) -> Reply:
        """A new version starts with the last one's files. Those that a person added are kept."""
        client, there = self.client, {each["filename"]: each for each in draft["files"]}
        filled: Reply = client.call("PUT", _place(draft), json=self.body)
        for name in (there.keys() & FILES.keys()) - files.keys():
            client.call("DELETE", f"{_place(draft)}/files/{there[name]['id']}", absent=_GONE)
        for name, data in files.items():
            checksum = hashlib.md5(data, usedforsecurity=False).hexdigest()
            if name in there and there[name]["checksum"] == checksum:
                continue
            kind = {"Content-Type": "application/octet-stream"}
            stored = client.call(
                "PUT", f"{draft['links']['bucket']}/{name}", content=data, headers=kind
            )
            if stored["checksum"] != f"md5:{checksum}":
                raise BenchError(f"{name} reached {client.service.name} damaged. {RESUME}")
        return filled
