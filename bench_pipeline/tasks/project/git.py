"""Reading a clone. Nothing here writes to it, or runs a program that its settings name."""

import os
import subprocess
from pathlib import Path

from bench_pipeline.errors import InputError

_SETTINGS = ("safe.directory=*", "core.quotePath=false", "core.fsmonitor=false")
_VARIABLES = {"GIT_NO_LAZY_FETCH": "1", "GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}


class GitError(Exception):
    """With git's own last words."""


def git(folder: Path, *arguments: str, given: str = "") -> bytes:
    others = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    # Or a folder that is no clone would be taken for part of one that holds it.
    alone = {"GIT_CEILING_DIRECTORIES": str(folder.resolve().parent)}
    settings = (word for each in _SETTINGS for word in ("-c", each))
    try:
        done = subprocess.run(
            ["git", "-C", folder, *settings, *arguments],
            input=given.encode(errors="surrogateescape"),
            env=others | _VARIABLES | alone,
            capture_output=True,
        )
    except FileNotFoundError:
        raise InputError("repository tasks need `git`. Install it.") from None
    if done.returncode:
        raise GitError(done.stderr.decode(errors="replace").strip().rpartition("\n")[2])
    return done.stdout


def git_text(folder: Path, *arguments: str) -> str:
    return git(folder, *arguments).decode(errors="replace")
