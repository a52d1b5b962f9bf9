"""Talking to a service: its token goes to its own address and to nothing else."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from time import sleep, time
from typing import Any, Self

import httpx2

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.releases.release import one_line
from bench_pipeline.version import __version__

# The Hub's window is five minutes, and Zenodo's is one. An hour is not waited for.
MOST_WAIT_S = 310
ATTEMPTS = 4
RESUME = "Run the same command again to resume."
_LOOPBACK = ("127.0.0.1", "::1", "localhost")
_REPEATABLE = ("GET", "PUT", "DELETE")
_tls = cache(httpx2.create_ssl_context)

# A JSON object as a service sent it. Read it under `understood`.
Reply = dict[str, Any]


class Unanswered(BenchError):
    """The service may or may not have done what was asked."""


def _origin(url: httpx2.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


@dataclass(frozen=True)
class Service:
    name: str
    url: str
    token_variable: str
    token: str | None = field(repr=False)

    @classmethod
    def named(
        cls, name: str, url: str, url_variable: str, token_variable: str, needs_token: bool = True
    ) -> Self:
        url = (os.environ.get(url_variable, "").strip() or url).rstrip("/")
        found = re.fullmatch(r"(https?)://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./-]*)?", url)
        if not found or (found[1] == "http" and found[2].strip("[]") not in _LOOPBACK):
            raise InputError(
                f"{url_variable} must be like https://HOST, with no password or query in it. "
                "Plain http is for 127.0.0.1 only."
            )
        token = os.environ.get(token_variable, "").strip()
        if needs_token and not token:
            raise InputError(f"{token_variable} is not set. Put a token for {url} in it.")
        if not re.fullmatch(r"[!-~]*", token):
            raise InputError(
                f"{token_variable} has a space or another character that no token has."
            )
        return cls(name, url, token_variable, token or None)

    def owns(self, url: httpx2.URL | str) -> bool:
        return _origin(httpx2.URL(url)) == _origin(httpx2.URL(self.url))

    def quoted(self, text: object) -> str:
        """What the service said, fit for a message or a receipt."""
        said = str(text).replace(self.token, "[hidden]") if self.token else str(text)
        return one_line(said)[:500]

    def refusal(self, response: httpx2.Response) -> str:
        status, request = response.status_code, response.request
        fix = f" Check {self.token_variable} and what it may do." if status in (401, 403) else ""
        said = self.quoted(_reason(response)).rstrip(".")
        return f"{self.name} answered {status} to {request.method} {request.url.path}: {said}.{fix}"


def _reason(response: httpx2.Response) -> str:
    try:
        body = response.json()
        said = next(body[key] for key in ("message", "reason", "error", "errors") if body.get(key))
        details = body.get("errors") or ""
        return f"{said} {'' if details is said else details}"
    except (ValueError, AttributeError, StopIteration):
        return response.reason_phrase


class Client(httpx2.Client):
    """It waits out a rate limit, repeats what is safe to repeat, and follows no redirect."""

    def __init__(self, service: Service, tell: Callable[[str], None]) -> None:
        agent = {"User-Agent": f"bench-pipeline/{__version__}", "Accept": "application/json"}
        super().__init__(timeout=httpx2.Timeout(300, connect=30), headers=agent, verify=_tls())
        self.service, self.tell = service, tell

    def wait(self, seconds: float, reason: str) -> None:
        self.tell(f"{reason}. Waiting {seconds:.0f} s.")
        sleep(seconds)

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        # huggingface_hub adds the token to links that a reply gives, wherever they lead.
        request.headers.pop("Authorization", None)
        if self.service.token and self.service.owns(request.url):
            request.headers["Authorization"] = f"Bearer {self.service.token}"
        request.read()
        attempt = 0
        while True:
            attempt += 1
            try:
                response = self._once(request)
            except Unanswered:
                if request.method not in _REPEATABLE or attempt == ATTEMPTS:
                    raise
                self.wait(2**attempt, f"{self.service.name} failed to answer")
                continue
            if response.status_code != 429:
                return response
            wait = _wait_s(response.headers) or 2**attempt
            if wait > MOST_WAIT_S or attempt == ATTEMPTS:
                limit = f"{self.service.name}'s rate limit lasts another {wait:,.0f} s."
                raise BenchError(f"{limit} {RESUME}")
            self.wait(wait, f"{self.service.name}'s rate limit is reached")

    def _once(self, request: httpx2.Request) -> httpx2.Response:
        service = self.service
        try:
            # With `auth` given, a login in .netrc does not replace the token.
            response = super().send(request, follow_redirects=False, auth=httpx2.Auth())
        except httpx2.RequestError as error:
            was_sent = not isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout)
            cause = service.quoted(error).rstrip(".") or type(error).__name__
            message = f"{service.name} did not answer at {request.url.host}: {cause}. {RESUME}"
            raise (Unanswered if was_sent else BenchError)(message) from None
        if response.is_server_error:
            raise Unanswered(f"{service.refusal(response)} {RESUME}")
        if response.is_redirect:
            place = service.quoted(response.headers.get("Location", "").partition("?")[0])
            raise BenchError(
                f"{service.name} redirects {request.url.path} to {place}, and no redirect is "
                "followed. If it has moved, give its new name or address."
            )
        return response

    def call(self, method: str, place: str, absent: tuple[int, ...] = (), **options: Any) -> Any:
        """The JSON reply to a path or a link of the service's; None for a status in `absent`."""
        url = self.service.url + place if place.startswith("/") else place
        if not self.service.owns(url):
            link = self.service.quoted(url)
            raise BenchError(
                f"{self.service.name} gave a link to another host, {link}. It was not used."
            )
        response = self.request(method, url, **options)
        if response.status_code in absent:
            return None
        if response.is_error:
            raise BenchError(self.service.refusal(response))
        with understood(self.service):
            return response.json() if response.content else None


@contextmanager
def understood(service: Service) -> Iterator[None]:
    """Around code that reads replies, one of which may be a proxy's or a maintenance page."""
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError, httpx2.InvalidURL) as error:
        fault = service.quoted(f"{type(error).__name__}: {error}")
        message = f"{service.name} gave a reply that its API does not describe ({fault}). {RESUME}"
        raise Unanswered(message) from None


def _wait_s(headers: httpx2.Headers) -> float | None:
    """The Hub sends RateLimit. Zenodo and Software Heritage send the Unix time of the reset."""
    waits = [
        *map(float, re.findall(r"\br=0\s*;\s*t=(\d+)", headers.get("RateLimit", ""))),
        *map(float, re.findall(r"^\d+$", headers.get("Retry-After", ""))),
    ]
    if not waits and (reset := headers.get("X-RateLimit-Reset", "")).isdecimal():
        waits = [float(reset) - time()]
    return max(0, *waits) + 1 if waits else None
