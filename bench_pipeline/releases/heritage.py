"""Asking Software Heritage to archive the harness's repository, which it fetches for itself."""

import json
from datetime import datetime, timedelta

from bench_pipeline.bundles.contents import DRAFT
from bench_pipeline.errors import BenchError
from bench_pipeline.files.writing import as_json
from bench_pipeline.releases.receipts import Receipts, recorded_at
from bench_pipeline.releases.release import Files, Release, Staged, encoded
from bench_pipeline.releases.service import Client, Reply, Service
from bench_pipeline.tables.releases import ReceiptRow

REQUEST = "save-request.json"
_SAVE = "/api/1/origin/save/"
# Three minutes, and 9 of the 120 calls that it allows in an hour with no token.
_LOOKS, _LOOK_EVERY_S = 9, 20
_CLOCK_SKEW = timedelta(minutes=5)


def heritage_service() -> Service:
    url = "https://archive.softwareheritage.org"
    return Service.named("Software Heritage", url, "SWH_URL", "SWH_TOKEN", needs_token=False)


def stage(release: Release) -> Staged:
    repository = release.publication.repository
    files = {REQUEST: as_json({"visit_type": "git", "origin_url": repository}) + "\n"}
    if release.is_draft:  # the request has no field for it
        files["DRAFT.txt"] = f"{DRAFT}\n"
    missing = [] if repository else ["[publication] repository: the harness's public git URL"]
    return Staged(encoded(files), missing)


def upload(client: Client, receipts: Receipts, files: Files, version: str) -> list[ReceiptRow]:
    query = json.loads(files[REQUEST])
    request = _earlier(client, receipts, query, version)
    if not request:
        with receipts.asking():
            request = client.call("POST", _SAVE, params=query)
    for looks_left in reversed(range(_LOOKS + 1)):
        receipt = _noted(client, receipts, request)
        # A request for an unknown host waits for a person, which takes days.
        if receipt.state == "published" or request["save_request_status"] == "pending":
            break
        if looks_left:
            client.wait(_LOOK_EVERY_S, f"Save request {receipt.remote_id} has not finished")
            request = client.call("GET", f"{_SAVE}{int(request['id'])}/")
    return [receipt]


def _earlier(
    client: Client, receipts: Receipts, query: dict[str, str], version: str
) -> Reply | None:
    if unanswered := receipts.unanswered:
        since = recorded_at(unanswered[0]) - _CLOCK_SKEW
        seen = {row.remote_id for row in receipts.rows}
        for request in client.call("GET", _SAVE, params=query, absent=(404,)) or ():
            is_new = datetime.fromisoformat(request["save_request_date"]) >= since
            if is_new and str(request["id"]) not in seen:
                return dict(request)
    own = [row for row in receipts.rows if row.version == version and row.remote_id]
    if own and own[-1].state != "failed":
        return dict(client.call("GET", f"{_SAVE}{own[-1].remote_id}/"))
    return None


def _noted(client: Client, receipts: Receipts, request: Reply) -> ReceiptRow:
    service, number = client.service, int(request["id"])
    status, task = request["save_request_status"], request["save_task_status"]
    if status == "rejected" or task == "failed":
        receipts.add("failed", remote_id=number, url=f"{service.url}{_SAVE}{number}/")
        cause = service.quoted(
            request.get("note") or request.get("visit_status") or "no reason given"
        )
        what = "rejected" if status == "rejected" else "could not archive"
        raise BenchError(
            f"{service.name} {what} {service.quoted(request['origin_url'])}: {cause}. Check that "
            "anyone can clone it."
        )
    if task == "succeeded" and (swhid := request["snapshot_swhid"]):
        return receipts.add(
            "published", remote_id=number, identifier=swhid, url=f"{service.url}/{swhid}"
        )
    return receipts.add("pending", remote_id=number, url=f"{service.url}{_SAVE}{number}/")
