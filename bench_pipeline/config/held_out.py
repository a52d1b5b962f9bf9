"""[held_out]: where held-out problems may go."""

import re
from typing import Annotated

from pydantic import AfterValidator

from bench_pipeline.config.values import Table


def _checked_host(text: str) -> str:
    host = text.strip().lower().rstrip(".")
    if not re.fullmatch(r"[^\s/:*]+|[\da-f.]*(:[\da-f.]*){2,}", host):
        raise ValueError('write each as one host, with no port or path, such as "api.openai.com".')
    return host


class HeldOutSettings(Table):
    """Where [held-out problems](held-out.md) may go."""

    send_to: tuple[Annotated[str, AfterValidator(_checked_host)], ...] = ()
    """The hosts outside this machine that may be sent them, such as `api.openai.com`."""
