"""The `command` harness: any agent program, in a workspace that holds no test and no reference."""

import asyncio
import json
import re
import time
from dataclasses import replace
from functools import partial
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.placeholders import filled
from bench_pipeline.digests import text_digest
from bench_pipeline.errors import InputError
from bench_pipeline.generation.agents.mounts import checked_mounts, secret_paths
from bench_pipeline.generation.agents.transcript_flags import transcript_flags
from bench_pipeline.generation.agents.transcripts import read_transcript
from bench_pipeline.generation.fair_turn import AgentRun, unfairness_of_run
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.installations import program_of, tried
from bench_pipeline.generation.keys import keys_for_agent, redacted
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
from bench_pipeline.sandbox.workspace.view import View, view_for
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
        self._project = project
        self._entry = entry
        self._agent = entry.program
        self._spender = spender
        self._program = program_of(entry)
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
            raise Fault("unreachable", "the agent did not start: its checkout could not be set up")
        clean = partial(redacted, entry=self._entry)
        log = clean(finished.files.get(_TRANSCRIPT_FILE, ""))
        transcript = read_transcript(
            self._agent.transcript, clean(finished.output), log, finished.errors
        )
        answer = request.kind.answer_from(request.problem, _changes(desk, finished))
        is_answered = bool(answer.strip())
        ending = "refusal" if transcript.is_refusal else "stop" if is_answered else "unchanged"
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
        run = AgentRun(
            unreachable=finished.unreachable,
            is_out_of_time=finished.limit == "time",
            has_begun=transcript.has_begun,
            fault=transcript.fault or (None if is_answered else transcript.tool_fault),
            had_outage=transcript.had_outage or finished.silence_s > self._agent.timeout_s / 3,
            is_unreadable=transcript.is_unreadable,
        )
        if fault := unfairness_of_run(self._entry, row, run):
            raise replace(fault, message=self._logged(fault, finished), usage=transcript.usage)
        return Work(row, text, printed, usage=replace(usage, served_model=row.served_model))

    def _logged(self, fault: Fault, finished: Finished) -> str:
        """What it printed may quote a held-out problem, and the message is published."""
        log = self._project.warehouse_folder / "logs" / f"{self._entry.id}.txt"
        log.parent.mkdir(exist_ok=True)
        log.write_text(redacted(f"{finished.output}\n{finished.errors}", self._entry), "utf-8")
        said = redacted(fault.message, self._entry)
        return f"{said}. It exited with status {finished.status}. See {log}"

    def _session(self, request: Request, desk: Desk) -> Session:
        agent, language, room = self._agent, request.kind.language, desk.room
        if (language.id, room) not in self._views:
            self._views[language.id, room] = _view(self._project, self._entry, language, room)
        view = self._views[language.id, room]
        if agent.uses("prompt") and len(request.prompt.encode()) > _LONGEST_ARGUMENT:
            fix = "Give the agent {{prompt_file}} instead."
            raise Fault("rejected", f"the prompt is too long for an argument. {fix}")
        # Or the program would take it for an option, or for a command of its own.
        prompt = (
            f"\n{request.prompt}" if request.prompt.startswith(tuple("-/!")) else request.prompt
        )
        values = {
            "prompt": prompt,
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
        return Session(
            view=view,
            command=command,
            environment=places | agent.env | keys_for_agent(self._entry),
            network=agent.addresses,
            files=files | {_PROMPT_FILE: prompt},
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
    program, view = program_of(entry), _view(project, entry, None)
    status = tried(entry, Session(view, ["/bin/sh", "-c", 'test -x "$0"', str(program)])).status
    if status:
        fix = "Let every user read and run it, and add what it links to under `mounts`."
        raise InputError(f"entry {entry.id!r}: {program} cannot be run in its workspace. {fix}")
    is_unconfined = re.search(
        "danger-full-access|--dangerously|--yolo", " ".join(entry.program.command)
    )
    if program.name == "codex" and not is_unconfined:
        fault = "Codex's own sandbox cannot start inside the workspace, so it could change nothing"
        fix = 'Use preset = "codex", or give it --sandbox danger-full-access.'
        raise InputError(f"entry {entry.id!r}: {fault}. {fix}")


def _view(
    project: Project, entry: Entry, language: Language | None, room: Room = SMALL_ROOM
) -> View:
    granted = [*checked_mounts(project, entry), *(Path(path) for _, path in room.places)]
    toolchain = language.toolchain() if language else None
    return view_for(program_of(entry), granted, toolchain, secret_paths(project))
