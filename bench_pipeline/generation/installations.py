"""Where an agent's program is, and which version."""

import re
import sys
from pathlib import Path

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.sandbox.workspace.session import Finished, Session, run_once
from bench_pipeline.sandbox.workspace.view import find_program, view_for

# Their makers' packages on PyPI put nothing on the PATH.
_IN_PACKAGES = {"codex": "codex_cli_bin/bin/codex", "claude": "claude_agent_sdk/_bundled/claude"}
# By the program, its size and its time.
_versions: dict[tuple[Path, int, int], str] = {}


def program_of(entry: Entry) -> Path:
    agent = entry.program
    name = agent.command[0]
    packaged = [Path(folder, _IN_PACKAGES[name]) for folder in sys.path if name in _IN_PACKAGES]
    for place in (agent.own_files.get(name, name), *packaged):
        if program := find_program(str(place)):
            return program
    fix = "Install it, or give its path in `command` and make it executable."
    raise InputError(f"entry {entry.id!r}: there is no program {name!r}. {fix}")


def tried(entry: Entry, session: Session) -> Finished:
    try:
        return run_once(session)
    except SandboxError as error:
        fix = "Agents need Linux 5.14 or later with unprivileged user namespaces."
        raise BenchError(
            f"entry {entry.id!r} cannot start the agent's sandbox: {error}. {fix}"
        ) from None


def installed_version(entry: Entry) -> str:
    """As the program says it, in a workspace with no network."""
    program = program_of(entry)
    about = program.stat()
    if (key := (program, about.st_size, about.st_mtime_ns)) not in _versions:
        view = view_for(program, entry.program.mounts, None, [])
        finished = tried(entry, Session(view, [str(program), "--version"], entry.program.env))
        # mini-swe-agent has no such option, and greets with its version before it says so.
        if not (found := re.search(r"\d+\.\d+[\w.+-]*\w|\d+\.\d", finished.output)):
            said = (finished.errors or finished.output).strip().rpartition("\n")[2][:200]
            fix = "Let every user read and run it, and add what it needs under `mounts`."
            raise InputError(f"entry {entry.id!r}: {program} reports no version ({said}). {fix}")
        _versions[key] = found[0]
    return _versions[key]
