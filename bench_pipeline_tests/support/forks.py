"""`bench-pipeline` as a process of its own, without the seconds that its imports take."""

import atexit
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
# The server outlives the test that starts it, so it must not take on that test's variables.
_AT_START = dict(os.environ)
_SCRIPT = """\
#!{python} -IS
import sys
sys.path.append({here!r})
import fork_client
fork_client.main({address!r})
"""


@cache
def forked_command():
    """A program to run in place of the installed one. It is not in its caller's process group."""
    folder = Path(tempfile.mkdtemp(prefix="forks-"))
    atexit.register(shutil.rmtree, folder)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := str(folder / "socket"))
        listener.listen()
        server = subprocess.Popen(
            [sys.executable, "-m", f"{__package__}.fork_server"],
            stdin=listener,
            cwd=_HERE.parents[1],
            env=_AT_START,
        )
    atexit.register(lambda: (server.kill(), server.wait()))
    script = folder / "bench-pipeline"
    script.write_text(_SCRIPT.format(python=sys.executable, here=str(_HERE), address=address))
    script.chmod(0o755)
    return script


def path_with_command():
    """A PATH on which a script finds that program, and the tests' Python."""
    return f"{forked_command().parent}:{Path(sys.executable).parent}:{os.environ['PATH']}"


class Forked(subprocess.Popen):
    def __init__(self, arguments, **options):
        ended, held = os.pipe()
        self._ended = os.fdopen(ended, "rb")
        super().__init__([forked_command(), *arguments], pass_fds=[held], **options)
        os.close(held)

    def wait(self, timeout=None):
        """For the real process too, which after a kill takes a moment longer to drop its locks."""
        status = super().wait(timeout)
        if not self._ended.closed:
            with self._ended:
                self._ended.read()
        return status
