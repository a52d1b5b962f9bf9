"""Opening a path, which may turn out to be a pipe, a device, a broken link or nothing."""

import os
import select
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from difflib import get_close_matches
from pathlib import Path
from typing import IO

from bench_pipeline.errors import InputError
from bench_pipeline.limits import Limit

CHUNK = 1 << 20
_WRITER_WAIT_S = 2


def resolved(path: Path) -> Path:
    """Unlike `Path.resolve`, it leaves a loop of links for whoever opens the file to report."""
    return Path(os.path.realpath(path))


@contextmanager
def opened_bytes(path: Path, limit: Limit) -> Iterator[IO[bytes]]:
    """A file that can be read twice. A pipe is copied for that, up to the limit."""
    try:
        if stat.S_IFMT(path.stat().st_mode) in (stat.S_IFCHR, stat.S_IFBLK, stat.S_IFSOCK):
            raise InputError.at(path, None, "it is a device or a socket. Name a file.")
        with ExitStack() as stack:
            # Or opening a pipe that has no writer would wait for ever.
            file: IO[bytes] = stack.enter_context(
                open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NONBLOCK))
            )
            if not file.seekable():
                file = _drained(path, file, stack.enter_context(tempfile.TemporaryFile()), limit)
            yield file
    except FileNotFoundError:
        raise InputError.at(path, None, f"there is no such file. {_nearest(path)}") from None
    except OSError as error:
        fault = f"it cannot be read: {error.strerror or error}. Check the path."
        raise InputError.at(path, None, fault) from None


def _drained(path: Path, pipe: IO[bytes], copy: IO[bytes], limit: Limit) -> IO[bytes]:
    select.select([pipe], [], [], _WRITER_WAIT_S)
    os.set_blocking(pipe.fileno(), True)
    while copy.write(pipe.read(CHUNK)):
        limit.check(copy.tell(), path)
    if not copy.tell():
        raise InputError.at(path, None, "it is a pipe with nothing to read. Save it as a file.")
    copy.seek(0)
    return copy


def _nearest(path: Path) -> str:
    with suppress(OSError):
        if path.is_symlink():
            return f"It is a link to {path.readlink()}, which is gone."
        names = {each.name.lower(): each.name for each in path.parent.iterdir()}
        for name in get_close_matches(path.name.lower(), names, n=1, cutoff=0.75):
            return f"Check the path, or rename {names[name]!r} if that is the one."
    return "Check the path."
