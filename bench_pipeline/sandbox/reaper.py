"""A process that outlives its parent just long enough to remove the containers that it left.

A running container ends by itself when its input closes. One that was created and not yet
started, or is paused, would stay.
"""

import sys
import time
from contextlib import suppress

OWNER_LABEL = "bench-pipeline.owner"
CREATING, REMOVED = b"+", b"-"
# The daemon may still be creating a container that was asked for just before the end.
_SWEEPS_AFTER_S = (0, 2, 8)


def _reap(owner: str) -> None:
    news = sys.stdin.buffer.read()
    if news.count(CREATING) == news.count(REMOVED):
        return
    import docker
    from docker.errors import DockerException

    for pause in _SWEEPS_AFTER_S:
        time.sleep(pause)
        with suppress(DockerException, OSError):
            api = docker.from_env().api
            for container in api.containers(all=True, filters={"label": f"{OWNER_LABEL}={owner}"}):
                with suppress(DockerException):
                    api.remove_container(container["Id"], force=True)


if __name__ == "__main__":
    _reap(sys.argv[1])
