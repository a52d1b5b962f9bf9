"""The `command` harness: any agent program, in a workspace that holds no test and no reference."""

import asyncio
import json
import os
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.placeholders import filled
from bench_pipeline.digests import text_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.generation.agents.mounts import checked_mounts, secret_paths
from bench_pipeline.generation.agents.transcript_flags import transcript_flags
from bench_pipeline.generation.agents.transcripts import Transcript, read_transcript
from bench_pipeline.generation.faults import Fault, Status
from bench_pipeline.generation.keys import redacted
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.ledger import Call
from bench_pipeline.generation.spend.spending import Spender
from bench_pipeline.generation.work import Work
from bench_pipeline.languages.language import Language
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import SMALL_ROOM, Room, SandboxError
from bench_pipeline.sandbox.toolchain import inside
from bench_pipeline.sandbox.workspace import session
from bench_pipeline.sandbox.workspace.session import HOME, WORKSPACE, Finished, Session
from bench_pipeline.sandbox.workspace.view import View, find_program, view_for
from bench_pipeline.tables.generation import ATTEMPTS, AttemptRow
from bench_pipeline.tasks.kind import Desk, Obstacle

_PROMPT_FILE = f"{HOME}/prompt.md"
_TRANSCRIPT_FILE = f"{HOME}/transcript.json"
_SET_UP_LOG = f"{HOME}/.setup.log"
_NOT_SET_UP = 125
_SET_UP = (
    f'"$0" -I {HOME}/.setup.py < {HOME}/.setup.json > {_SET_UP_LOG} || exit {_NOT_SET_UP}; '
    f'rm {HOME}/.setup.*; PATH="{HOME}/venv/bin:$PATH" exec "$@"'
)
# Linux's limit on one argument.
_LONGEST_ARGUMENT = 131_000


class AgentHarness:
    def __init__(self, project: Project, entry: Entry, spender: Spender) -> None:
        assert entry.agent
        self._project = project
        self._entry = entry
        self._agent = entry.agent
        self._spender = spender
        self._program = _program(entry)
        self._views: dict[tuple[str, Room], View] = {}

    async def attempt(self, request: Request) -> None:
        """One run of the agent. A run that fails is not repeated until the next `run`."""
        call = Call(request, request.digest)
        await self._spender.buy(ATTEMPTS, call, 0, partial(self._run, request))

    async def _run(self, request: Request) -> Work[AttemptRow]:
        try:
            desk = await asyncio.to_thread(
                request.kind.desk, request.problem, request.control.settled
            )
            started = time.monotonic()
            finished = await session.run(self._session(request, desk))
        except (SandboxError, Obstacle) as error:
            raise Fault("unreachable", f"the agent did not start: {error}") from None
        if desk.setup and finished.status == _NOT_SET_UP and _SET_UP_LOG in finished.files:
            raise Fault("unreachable", "the agent did not start: its tree could not be set up")
        clean = partial(redacted, entry=self._entry)
        log = clean(finished.files.get(_TRANSCRIPT_FILE, ""))
        transcript = read_transcript(self._agent.transcript, clean(finished.output), log)
        answer = request.kind.answer_from(request.problem, _changes(desk, finished))
        is_answered = bool(answer.strip())
        if fault := self._fault(finished, transcript, is_answered):
            fault.usage = transcript.usage
            raise fault
        ending = "stop" if is_answered else "unchanged"
        text = clean(answer) if is_answered else ""
        printed = clean("\n".join(filter(None, [finished.output, finished.errors, log])))
        usage = transcript.usage
        if finished.limit or transcript.is_unreadable:  # it may have used more than it reported
            usage = replace(usage, input_tokens=None, output_tokens=None, cost_usd=None)
        row = AttemptRow(
            request_digest=request.digest,
            form="solution",
            text_digest=text_digest(text),
            generated_on=self._spender.day,
            finish_reason="agent_limit" if finished.limit or transcript.reached_limit else ending,
            raw_finish_reason=clean(
                finished.limit or transcript.ending or f"exit {finished.status}"
            ),
            served_model=usage.served_model and clean(usage.served_model),
            served_by=None,
            sent_settings=None,
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cached_input_tokens=usage.cached_input_tokens,
            reasoning_tokens=usage.reasoning_tokens,
            latency_s=round(time.monotonic() - started, 3),
            cost_usd=usage.cost_usd,
            confidence=None,
            n_turns=transcript.n_turns,
            n_edits=None,
            n_edits_applied=None,
            reply_digests=None,
            transcript_digest=text_digest(printed),
            transcript_flags=[
                replace(flag, evidence=clean(flag.evidence))
                for flag in transcript_flags(transcript.actions)
            ],
        )
        return Work(row, text, printed)

    def _fault(self, finished: Finished, transcript: Transcript, is_answered: bool) -> Fault | None:
        if finished.unreachable and not is_answered:
            # With a second host, calls may have been made and billed.
            status: Status = "unreachable" if len(self._agent.addresses) == 1 else "failed"
            return Fault(status, f"the agent could not reach {finished.unreachable}")
        if transcript.is_unreadable and is_answered:
            return None  # the answer is paid for, and can be graded without the transcript
        if finished.limit:
            # An agent that is still retrying its first call when time runs out has had no chance.
            has_begun = is_answered or transcript.actions or transcript.n_turns
            is_fault = bool(transcript.fault and not has_begun)
        else:
            has_crashed = finished.status and not is_answered and not self._agent.transcript
            is_fault = bool(transcript.fault or has_crashed)
        if not is_fault:
            return None
        fault = transcript.fault or Fault("failed", "it left no answer")
        # What it printed may quote a held-out problem, and this message is published.
        log = self._project.warehouse_folder / "logs" / f"{self._entry.id}.txt"
        log.parent.mkdir(exist_ok=True)
        log.write_text(redacted(f"{finished.output}\n{finished.errors}", self._entry), "utf-8")
        said = redacted(fault.message, self._entry)
        fault.message = f"the agent exited with status {finished.status}, and {said}. See {log}"
        return fault

    def _session(self, request: Request, desk: Desk) -> Session:
        agent, language, room = self._agent, request.kind.language, desk.room
        if (language.id, room) not in self._views:
            self._views[language.id, room] = _view(self._project, self._entry, language, room)
        view = self._views[language.id, room]
        if agent.uses("prompt") and len(request.prompt.encode()) > _LONGEST_ARGUMENT:
            fix = "Give the agent {{prompt_file}} instead."
            raise Fault("rejected", f"the prompt is too long for an argument. {fix}")
        values = {
            "prompt": request.prompt,
            "prompt_file": _PROMPT_FILE,
            "file": desk.answer_file or ".",
            "transcript": _TRANSCRIPT_FILE,
            "model": self._entry.model,
            "max_cost_usd": str(agent.max_cost_usd),
        }
        own = {word: str(path.resolve()) for word, path in agent.own_files.items()}
        arguments = [own.get(word) or filled(word, values) for word in agent.command[1:]]
        command = [str(self._program), *arguments]
        files = {f"{WORKSPACE}/{name}": text for name, text in desk.files.items()}
        results = [*files, _TRANSCRIPT_FILE, _SET_UP_LOG]
        places = {name: inside(path) for name, path in room.places}
        if desk.setup:
            python = inside(language.toolchain().python)
            command = ["/bin/sh", "-c", _SET_UP, python, *command]
            given = json.dumps(desk.setup.given | {"folder": WORKSPACE})
            files |= {f"{HOME}/.setup.py": desk.setup.script, f"{HOME}/.setup.json": given}
        elif places:
            command = ["/bin/sh", "-c", 'PATH="$0:$PATH" exec "$@"', _programs_in(places), *command]
        keys = {name: os.environ[name].strip() for name in agent.pass_env}
        return Session(
            view=view,
            command=command,
            environment=places | agent.env | keys,
            network=agent.addresses,
            files=files | {_PROMPT_FILE: request.prompt},
            results=results,
            tree=places.get("TREE"),
            # An agent that is told nothing else reads its task as a filter would.
            input_file=None if agent.uses("prompt") or agent.uses("prompt_file") else _PROMPT_FILE,
            timeout_s=agent.timeout_s,
        )


def _programs_in(places: dict[str, str]) -> str:
    return ":".join(f"{place}/bin" for place in places.values())


def _changes(desk: Desk, finished: Finished) -> dict[str, str | None]:
    if not (name := desk.answer_file):
        return finished.changes
    left = finished.files.get(f"{WORKSPACE}/{name}", "")
    return {} if left.strip() == desk.files[name].strip() else {name: left}


def check_agent(project: Project, entry: Entry) -> None:
    """Builds the workspace, and looks for the program in it without running it."""
    program = _program(entry)
    view = _view(project, entry, None)
    try:
        status = session.run_once(
            Session(view, ["/bin/sh", "-c", 'test -x "$0"', str(program)])
        ).status
    except SandboxError as error:
        fix = "It needs Linux 5.14 or later with unprivileged user namespaces."
        raise BenchError(f"entry {entry.id!r} has no workspace: {error}. {fix}") from None
    if status:
        fix = "Let every user read and run it, and add what it links to under `mounts`."
        raise InputError(f"entry {entry.id!r}: {program} cannot be run in its workspace. {fix}")


def _program(entry: Entry) -> Path:
    assert entry.agent
    name = entry.agent.command[0]
    if not (program := find_program(str(entry.agent.own_files.get(name, name)))):
        fix = "Install it, or give its path and make it executable."
        raise InputError(f"entry {entry.id!r}: there is no program {name!r}. {fix}")
    return program


def _view(
    project: Project, entry: Entry, language: Language | None, room: Room = SMALL_ROOM
) -> View:
    granted = [*checked_mounts(project, entry), *(Path(path) for _, path in room.places)]
    toolchain = language.toolchain() if language else None
    return view_for(_program(entry), granted, toolchain, secret_paths(project))
