"""The `command` harness: any agent program, in a workspace that holds no test and no reference."""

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
from bench_pipeline.generation.harnesses.wording import solution_file
from bench_pipeline.generation.keys import redacted
from bench_pipeline.generation.requests import Request
from bench_pipeline.generation.spend.ledger import Call
from bench_pipeline.generation.spend.spending import Spender
from bench_pipeline.generation.work import Work
from bench_pipeline.languages.language import Language
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.sandbox.workspace import session
from bench_pipeline.sandbox.workspace.session import HOME, WORKSPACE, Finished, Session
from bench_pipeline.sandbox.workspace.view import View, find_program, view_for
from bench_pipeline.tables.generation import ATTEMPTS, AttemptRow

_PROMPT_FILE = f"{HOME}/prompt.md"
_TRANSCRIPT_FILE = f"{HOME}/transcript.json"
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
        self._views: dict[str, View] = {}

    async def attempt(self, request: Request) -> None:
        """One run of the agent. A run that fails is not repeated until the next `run`."""
        call = Call(request, request.digest)
        await self._spender.buy(ATTEMPTS, call, 0, partial(self._run, request))

    async def _run(self, request: Request) -> Work[AttemptRow]:
        planned, started = self._session(request), time.monotonic()
        try:
            finished = await session.run(planned)
        except SandboxError as error:
            raise Fault("unreachable", f"the agent did not start: {error}") from None
        clean = partial(redacted, entry=self._entry)
        solution, log_file = planned.results
        log = clean(finished.files.get(log_file, ""))
        transcript = read_transcript(self._agent.transcript, clean(finished.output), log)
        answer = finished.files.get(solution, "")
        is_answered = answer.strip() not in ("", planned.files[solution].strip())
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

    def _session(self, request: Request) -> Session:
        agent, language = self._agent, request.language
        if language.id not in self._views:
            self._views[language.id] = _view(self._project, self._entry, language)
        solution = f"{WORKSPACE}/{solution_file(language)}"
        if agent.uses("prompt") and len(request.prompt.encode()) > _LONGEST_ARGUMENT:
            fix = "Give the agent {{prompt_file}} instead."
            raise Fault("rejected", f"the prompt is too long for an argument. {fix}")
        values = {
            "prompt": request.prompt,
            "prompt_file": _PROMPT_FILE,
            "file": solution_file(language),
            "transcript": _TRANSCRIPT_FILE,
            "model": self._entry.model,
            "max_cost_usd": str(agent.max_cost_usd),
        }
        own = {word: str(path.resolve()) for word, path in agent.own_files.items()}
        arguments = [own.get(word) or filled(word, values) for word in agent.command[1:]]
        starter = request.problem.starter_code
        return Session(
            view=self._views[language.id],
            command=[str(self._program), *arguments],
            environment=agent.env | {name: os.environ[name].strip() for name in agent.pass_env},
            network=agent.addresses,
            files={
                solution: language.opening(request.problem) if starter is None else starter,
                _PROMPT_FILE: request.prompt,
            },
            results=[solution, _TRANSCRIPT_FILE],
            # An agent that is told nothing else reads its task as a filter would.
            input_file=None if agent.uses("prompt") or agent.uses("prompt_file") else _PROMPT_FILE,
            timeout_s=agent.timeout_s,
        )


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


def _view(project: Project, entry: Entry, language: Language | None) -> View:
    granted = checked_mounts(project, entry)
    toolchain = language.toolchain() if language else None
    return view_for(_program(entry), granted, toolchain, secret_paths(project))
