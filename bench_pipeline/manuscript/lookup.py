"""What doi.org and arXiv say that an identifier is. The report's only use of the network."""

import json
import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple
from urllib.parse import quote
from xml.etree import ElementTree

import httpx2

from bench_pipeline.version import __version__

DOI_VARIABLE, ARXIV_VARIABLE = "BENCH_PIPELINE_DOI_URL", "BENCH_PIPELINE_ARXIV_URL"
DOI, ARXIV = "doi:", "arXiv:"
_CSL = "application/vnd.citationstyles.csl+json"
_ATOM = "{http://www.w3.org/2005/Atom}"
# arXiv's terms ask for this between requests.
_PAUSE_S = 3.0
_LONGEST_WAIT_S, _TIMEOUT_S, _ATTEMPTS, _BATCH = 30, 20, 3, 50
_MOST_BYTES = 20_000_000


class Answer(NamedTuple):
    """With neither titles nor a fault, the service knows of no such work."""

    titles: Sequence[str] = ()
    # Why nothing was learnt, which says nothing about the work.
    fault: str | None = None


class _Unanswered(Exception):
    pass


def look_up(
    identifiers: Sequence[str], wait: Callable[[float], None] = time.sleep
) -> dict[str, Answer]:
    agent = {"User-Agent": f"bench-pipeline/{__version__}"}
    dois = [each.removeprefix(DOI) for each in identifiers if each.startswith(DOI)]
    ids = [each.removeprefix(ARXIV) for each in identifiers if each.startswith(ARXIV)]
    with httpx2.Client(headers=agent, timeout=_TIMEOUT_S, follow_redirects=True) as client:
        resolver = _Service(client, os.environ.get(DOI_VARIABLE) or "https://doi.org", wait)
        arxiv = _Service(client, os.environ.get(ARXIV_VARIABLE) or "https://export.arxiv.org", wait)
        answers = {DOI + doi: _by_doi(resolver, doi) for doi in dois}
        return answers | {ARXIV + name: answer for name, answer in _on_arxiv(arxiv, ids)}


class _Service:
    def __init__(self, client: httpx2.Client, url: str, wait: Callable[[float], None]) -> None:
        self._client, self._url, self.wait = client, url.rstrip("/"), wait
        self._outage: str | None = None

    def get(self, path: str, accept: str) -> tuple[int, bytes]:
        """Once it is out of reach, the other citations do not each wait to find that out."""
        for attempt in range(1, 1 if self._outage else _ATTEMPTS + 1):
            try:
                with self._client.stream(
                    "GET", self._url + path, headers={"Accept": accept}
                ) as got:
                    status, asked = got.status_code, got.headers.get("Retry-After", "")
                    if status != 429 and status < 500:
                        return status, _body(got)
            except (httpx2.HTTPError, httpx2.InvalidURL) as error:
                self._outage = f"the service could not be reached ({type(error).__name__})"
                break
            pause = int(asked) if asked.isdecimal() else _PAUSE_S * attempt
            if attempt == _ATTEMPTS or pause > _LONGEST_WAIT_S:
                self._outage = f"the service answered {status}"
                break
            self.wait(max(pause, _PAUSE_S))
        raise _Unanswered(self._outage)


def _body(response: httpx2.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        if len(body := body + chunk) > _MOST_BYTES:
            raise _Unanswered("the service's answer is too long")
    return bytes(body)


def _by_doi(resolver: _Service, doi: str) -> Answer:
    """By content negotiation, which reaches Crossref, DataCite and the other agencies alike."""
    try:
        status, body = resolver.get(f"/{quote(doi, safe='/')}", _CSL)
        if status == 404:
            return Answer()
        if status != 200:
            return Answer(fault=f"the service answered {status}, with no record")
        record = json.loads(body)
        titles = [*_texts(record.get("title")), *_texts(record.get("original-title"))]
        titles += [f"{a}: {b}" for a in titles for b in _texts(record.get("subtitle"))]
    except _Unanswered as error:
        return Answer(fault=str(error))
    except (ValueError, AttributeError, RecursionError):
        titles = []
    return Answer(titles) if titles else Answer(fault="the service's answer has no title")


def _texts(value: Any) -> list[str]:
    """Crossref gives a list where CSL has a string."""
    values = value if isinstance(value, list) else [value]
    return [each for each in values if isinstance(each, str) and each.strip()]


def _on_arxiv(arxiv: _Service, ids: Sequence[str]) -> Iterator[tuple[str, Answer]]:
    batches = [ids[start : start + _BATCH] for start in range(0, len(ids), _BATCH)]
    for position, batch in enumerate(batches):
        if position:
            arxiv.wait(_PAUSE_S)
        try:
            titles = _feed(arxiv, batch)
        except _Unanswered as error:
            yield from ((name, Answer(fault=str(error))) for name in batch)
            continue
        if titles is None and len(batch) > 1:  # one malformed id spoils the answer for all
            batches += [batch[: len(batch) // 2], batch[len(batch) // 2 :]]
            continue
        for name in batch:
            own = re.compile(rf"{re.escape(_without_subject(name))}(v\d+)?")
            yield name, Answer([title for key, title in titles or () if own.fullmatch(key)])


def _without_subject(name: str) -> str:
    """math.GT/0309136 is filed as math/0309136."""
    return re.sub(r"\.[A-Za-z]{2}/", "/", name)


def _feed(arxiv: _Service, ids: Sequence[str]) -> list[tuple[str, str]] | None:
    """Each id with its title, or None if arXiv calls one of them malformed."""
    query = f"id_list={','.join(map(_without_subject, ids))}&max_results={len(ids)}"
    status, body = arxiv.get(f"/api/query?{query}", "application/atom+xml")
    try:
        feed = ElementTree.fromstring(body)
    except ElementTree.ParseError:
        feed = None
    if feed is None or feed.tag != f"{_ATOM}feed":
        raise _Unanswered(f"the service answered {status}, with no feed")
    entries = [
        (entry.findtext(f"{_ATOM}id", ""), " ".join(entry.findtext(f"{_ATOM}title", "").split()))
        for entry in feed.iter(f"{_ATOM}entry")
    ]
    if errors := [url for url, _ in entries if "/api/errors" in url]:
        if "incorrect_id_format" in errors[0]:
            return None
        raise _Unanswered("the service answered with an error")
    if status != 200:
        raise _Unanswered(f"the service answered {status}")
    return [(url.partition("/abs/")[2], title) for url, title in entries if title]
