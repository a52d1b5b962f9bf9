"""Asking in batches. Each is written down before it is sent, and its id as soon as that comes, so
whichever run comes next collects it and none pays for it again."""

import time
import uuid
from collections.abc import Iterator, Sequence
from datetime import date
from typing import Any, NamedTuple

import httpx2

from bench_pipeline.files import appended_lines
from bench_pipeline.generation.faults import Fault, Stopped
from bench_pipeline.generation.pauses import pause
from bench_pipeline.generation.providers.batch_apis import Responses, batch_api
from bench_pipeline.generation.providers.calls import Caller
from bench_pipeline.generation.providers.client import Question
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.journal import Journal
from bench_pipeline.generation.spend.ledger import Call, Line
from bench_pipeline.generation.spend.spending import Spender
from bench_pipeline.generation.tokens import most_tokens, sent_texts
from bench_pipeline.generation.work import Work
from bench_pipeline.tables.generation import ReplyRow

# Both providers take more: 50,000 requests and 200 MB at OpenAI.
MOST_REQUESTS = 10_000
_MOST_BYTES = 100_000_000
_FIRST_POLL_S, _LONGEST_POLL_S = 1.0, 60.0
_MOST_FAILED_POLLS = 10
# Both end a batch within a day.
_LONGEST_WAIT_S = 25 * 3600


class _Member(NamedTuple):
    line: Line
    question: Question


class Batches:
    def __init__(self, caller: Caller, spender: Spender, journal: Journal) -> None:
        self._caller, self._spender, self._path = caller, spender, journal.batches
        self._api = batch_api(caller.client)
        self._queued: dict[str, tuple[Call, Question]] = {}
        self._most_requests = MOST_REQUESTS
        self._sent: set[str] = set()
        self._faults: dict[str, Fault] = {}

    async def reply(self, request: Request, conversation: Sequence[str]) -> Work[ReplyRow]:
        """One that has come. Any other is queued, and its sample stops until `send` returns."""
        if saved := self._caller.saved(request, conversation):
            return saved
        turn = len(conversation) // 2
        if (digest := request.turn_digests[turn]) in self._faults:
            raise self._faults[digest]
        self._queued[digest] = Call(request, digest, turn), Question(conversation, request.sample)
        raise Stopped

    async def send(self) -> bool:
        """Sends what is queued, as far as the budgets allow, and waits. False if nothing is."""
        if not self._queued or self._spender.stop.is_set():
            return False
        queued, self._queued = self._queued, {}
        for members in self._reserved(queued):
            await self._submit(members)
            if self._most_requests < MOST_REQUESTS:  # the account has room for one at a time
                break
        if not self._path.exists():  # other entries' calls hold the night's budget
            await pause(_FIRST_POLL_S, self._spender.stop)
        await self.collect()
        return True

    async def collect(self) -> None:
        """Waits for every batch that is out, also an earlier run's. Raises Fault."""
        records, _ = appended_lines.read(self._path)
        batches: dict[str, dict[str, Any]] = {}
        for record in records:
            batches.setdefault(record["mark"], {}).update(record)
        deadline = time.monotonic() + _LONGEST_WAIT_S
        for batch in (each for each in batches.values() if not each.get("is_over")):
            await self._receive(_members(batch), await self._awaited(batch, deadline))
            appended_lines.append(self._path, {"mark": batch["mark"], "is_over": True})
        self._path.unlink(missing_ok=True)

    def _reserved(self, queued: dict[str, tuple[Call, Question]]) -> Iterator[dict[str, _Member]]:
        """What the budgets have no room for is queued again once these have shown their cost."""
        members: dict[str, _Member] = {}
        n_bytes = 0
        for digest, (call, question) in queued.items():
            size = most_tokens(sent_texts(self._caller.client.entry, question.conversation))
            if members and (len(members) == self._most_requests or n_bytes + size > _MOST_BYTES):
                yield members
                members, n_bytes = {}, 0
            try:
                if not (line := self._spender.reserve_now(call, size, is_batched=True)):
                    break
            except Stopped:
                break
            except Fault:
                if not (members or self._path.exists()):
                    raise
                break
            members[digest], n_bytes = _Member(line, question), n_bytes + size
        if members:
            yield members

    async def _submit(self, members: dict[str, _Member]) -> None:
        client, mark = self._caller.client, uuid.uuid4().hex
        bodies = {name: await client.body_of(each.question) for name, each in members.items()}
        appended_lines.append(self._path, {"mark": mark, "at": time.time(), "members": members})
        self._sent.update(members)
        try:
            batch = await self._api.submit(mark, bodies)
        except self._api.errors as error:
            response: httpx2.Response | None = getattr(error, "response", None)
            if response is None or not response.is_client_error:
                raise _trouble("a batch may not have arrived", error) from None
            await self._receive(members, dict.fromkeys(members, response))
            appended_lines.append(self._path, {"mark": mark, "is_over": True})
        else:
            appended_lines.append(self._path, {"mark": mark, "id": batch})

    async def _awaited(self, batch: dict[str, Any], deadline: float) -> Responses:
        wait_s, n_failed = _FIRST_POLL_S, 0
        while True:
            try:
                if (responses := await self._responses(batch)) is not None:
                    return responses
                n_failed = 0
            except (self._api.errors, httpx2.HTTPError) as error:
                status = getattr(error, "status_code", None)
                if (n_failed := n_failed + 1) == _MOST_FAILED_POLLS or status in (401, 403, 404):
                    gone = f" If it is gone, delete {self._path}" if status == 404 else ""
                    raise _trouble("a batch could not be fetched", error, gone) from None
            if time.monotonic() > deadline or await pause(wait_s, self._spender.stop):
                raise Fault("failed", "a batch has not finished yet. The next run collects it")
            wait_s = min(2 * wait_s, _LONGEST_POLL_S)

    async def _responses(self, batch: dict[str, Any]) -> Responses | None:
        names = [*batch["members"]]
        if "id" in batch:
            return await self._api.responses(batch["id"], names)
        found: Responses = {}
        for each in await self._api.candidates(batch["mark"], len(names), batch["at"]):
            if (responses := await self._api.responses(each, names)) is None:
                return None
            found = responses | found
        return found

    async def _receive(self, members: dict[str, _Member], responses: Responses) -> None:
        # OpenAI turns away a whole batch that has more tokens than the account may queue.
        if len(members) > 1 and any(map(_is_over_the_queue_limit, responses.values())):
            self._most_requests = len(members) // 2
            self._sent.difference_update(members)
        for digest, (line, question) in members.items():
            try:
                if digest not in responses:
                    fault = Fault(
                        "unreachable", "its batch expired, or was cancelled or never sent"
                    )
                    self._spender.write_off(line, fault)
                    raise fault
                await self._caller.receive(line, digest, question, responses[digest])
            except Fault as lost:
                if digest in self._sent:  # what an earlier run lost is asked again at once
                    self._faults[digest] = lost


def _is_over_the_queue_limit(response: httpx2.Response) -> bool:
    return response.is_error and "token_limit_exceeded" in response.text


def _members(batch: dict[str, Any]) -> dict[str, _Member]:
    return {
        digest: _Member(Line(date.fromisoformat(day), entry, call), Question(*question))
        for digest, ((day, entry, call), question) in batch["members"].items()
    }


def _trouble(what: str, error: Exception, more: str = "") -> Fault:
    """The server's words are left out, for they may quote a prompt."""
    cause = getattr(error, "status_code", None) or type(error).__name__
    return Fault("failed", f"{what} ({cause}). The next run looks for it.{more}".rstrip("."))
