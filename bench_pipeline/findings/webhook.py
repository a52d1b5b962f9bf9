"""Announcing findings and failed nights to a webhook, each once."""

import logging
import os
import re
import time
from collections.abc import Callable, Iterable, Sequence
from datetime import UTC, date, datetime

from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, counted
from bench_pipeline.findings.records import short_id
from bench_pipeline.night.stages.findings import stored_findings
from bench_pipeline.project import Project
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.findings import ANNOUNCEMENTS, FAILED_NIGHTS
from bench_pipeline.tables.generation import FAILURES
from bench_pipeline.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.store import Warehouse

# Together these keep a message under the 4,000 characters that Slack recommends.
_LINES_A_MESSAGE = 7
_LONGEST_LINE = 500
_TIMEOUT_S = 10
_TRIES = 3
_LONGEST_WAIT_S = 10


def unfinished_entries(warehouse: Warehouse, day: date) -> list[str]:
    """Not one that merely lacks answers, or was not asked to run."""
    failed = {row["entry"] for row in warehouse.dicts(FAILURES, day)}
    rows = warehouse.dicts(SCOREBOARD, day)
    return sorted({row["entry"] for row in rows if row["entry"] in failed or row["n_infra_errors"]})


def announce(
    project: Project, day: date, failed: Iterable[str | None], warn: Callable[[str], None]
) -> int:
    """Post whatever is still unannounced, and return how much that was. It never raises.

    `failed` has each entry that did not finish on `day`, or None for the night itself.
    """
    if not (variable := project.config.findings.webhook_url_env):
        return 0
    n_sent = 0
    try:
        warehouse = project.warehouse
        failures = ({"failure_id": digest([day, each]), "entry": each} for each in failed)
        warehouse.add(FAILED_NIGHTS, (row | {"run_date": day} for row in failures))
        with warehouse.lock("webhook"):
            pending = _pending(warehouse)
            for start in range(0, len(pending), _LINES_A_MESSAGE):
                ids, lines = zip(*pending[start : start + _LINES_A_MESSAGE], strict=True)
                _post(_url(variable), _message(project, lines))
                sent = {"announced_at": datetime.now(UTC)}
                n_sent += warehouse.add(
                    ANNOUNCEMENTS, ({"announced_id": each} | sent for each in ids)
                )
    except (BenchError, OSError) as error:
        warn(f"the webhook was not told everything, so the next run tries again: {error}")
    return n_sent


def _pending(warehouse: Warehouse) -> list[tuple[str, str]]:
    """Each one's id and line. A failure's own message may quote a key or a test, so it stays."""
    lines = {}
    for row in sorted(warehouse.dicts(FAILED_NIGHTS), key=lambda row: row["run_date"]):
        what = f"{row['entry']} did not finish" if row["entry"] else "The night failed"
        lines[row["failure_id"]] = f"{row['run_date']}: {what}. The run's log says why."
    for row in stored_findings(warehouse):
        lines[row["finding_id"]] = f"{row['run_date']}, finding {short_id(row)}: {row['summary']}"
    sent = {row["announced_id"] for row in warehouse.dicts(ANNOUNCEMENTS)}
    return [(key, line) for key, line in lines.items() if key not in sent]


def _message(project: Project, lines: Sequence[str]) -> str:
    """In a code block, which is the one thing that Slack's and Mattermost's markup both skip."""
    redactor, title = Redactor(project), project.config.benchmark.name[:100]
    body = "\n".join(_inert(redactor.text(line)) for line in (title, *lines))
    return f"Bench Pipeline has {counted(len(lines), 'announcement')}.\n```\n{body}\n```"


def _inert(text: str) -> str:
    """Slack reads <...> even in a code block, and finds addresses and mentions there."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    line = line[:_LONGEST_LINE].replace("`", "'")
    line = re.sub(r"(?i)@|:(?=//)|(?<=www)\.", "\\g<0>\N{ZERO WIDTH SPACE}", line)
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


def _url(variable: str) -> str:
    if not re.match(r"https?://", url := os.environ.get(variable, "").strip()):
        fault = "does not hold an http or https URL" if url else "is not set"
        raise BenchError(f"the variable in `webhook_url_env` {fault}.")
    return url


def _post(url: str, text: str) -> None:
    """The URL is a secret, so no message repeats it, or an error's or the server's own words."""
    import httpx2

    logging.getLogger("httpx2").setLevel(logging.WARNING)  # below that, it logs each URL
    body = {"text": text, "unfurl_links": False, "unfurl_media": False}
    for tries_left in reversed(range(_TRIES)):
        try:
            with httpx2.stream("POST", url, json=body, timeout=_TIMEOUT_S) as response:
                status, wait = response.status_code, response.headers.get("Retry-After", "1")
        except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OverflowError) as error:
            raise BenchError(f"it could not be reached ({type(error).__name__}).") from None
        except ImportError:
            raise BenchError("a SOCKS proxy is set, which needs `pip install socksio`.") from None
        if 200 <= status < 300:
            return
        if not (
            status == 429 and tries_left and wait.isdecimal() and float(wait) <= _LONGEST_WAIT_S
        ):
            raise BenchError(f"it answered with HTTP {status}.")
        time.sleep(float(wait))
