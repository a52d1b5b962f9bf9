"""Every version of every file in a git repository, as an archive of it would have them."""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from bench_pipeline.errors import BenchError

_CLONE_TIMEOUT_S = 1800
_HEADER = "--batch=%(objectname) %(objecttype) %(objectsize) %(rest)"

NamedFiles = Iterator[tuple[str, bytes]]


class Unreadable(BenchError):
    pass


def checkout_files(folder: Path, url: str) -> NamedFiles | None:
    """Of the repository that the folder is in. None if it is in none, or in a clone of another."""
    try:
        remotes = _git(folder, "remote").split()
    except Unreadable:
        return None
    own = [n for n in remotes if _place(_git(folder, "remote", "get-url", n)) == _place(url)]
    if remotes and not own:
        return None
    # A branch that was never pushed may be where the held-out problems are kept.
    return _objects(folder, "HEAD", *(f"--remotes={name}" for name in own))


def cloned_files(url: str) -> NamedFiles:
    with TemporaryDirectory() as folder:
        _git(Path(folder), "-c", "credential.helper=", "clone", "--quiet", "--mirror", url, ".")
        yield from _objects(Path(folder), "--all")


def _place(url: str) -> str:
    """The same for a repository's https and ssh addresses."""
    rest = url.strip().lower().rpartition("://")[2].rpartition("@")[2]
    return rest.replace(":", "/").rstrip("/").removesuffix(".git")


def _objects(folder: Path, *tips: str) -> NamedFiles:
    with TemporaryFile("w+") as listing:
        listing.write(_git(folder, "rev-list", "--objects", "--ignore-missing", *tips, "--"))
        listing.seek(0)
        command = ["git", "cat-file", _HEADER]
        with subprocess.Popen(command, cwd=folder, stdin=listing, stdout=subprocess.PIPE) as git:
            assert git.stdout
            while header := git.stdout.readline().decode(errors="replace"):
                name, kind, size, path = header.rstrip("\n").split(" ", 3)
                content = git.stdout.read(int(size) + 1)[:-1]
                if kind != "tree":
                    yield f"the repository's {kind} {name[:10]} {path}".strip(), content
    if git.returncode:
        raise Unreadable("git could not read all of the repository.")


def _git(folder: Path, *arguments: str) -> str:
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
            capture_output=True,
            errors="replace",
            timeout=_CLONE_TIMEOUT_S,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Unreadable(f"git did not run: {error}") from None
    if done.returncode:
        raise Unreadable(f"git says: {' '.join(done.stderr.split())[-300:]}")
    return done.stdout
