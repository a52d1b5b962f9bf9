"""Reading frames from an answer's process, which may write anything there."""

import json

from bench_pipeline.sandbox.guest.supervision import Supervised
from bench_pipeline.verification.guest import frames
from bench_pipeline.verification.guest.trial import Failed, Trial, ended

_OWN_FAILURES = {"compile_error", "runtime_error", "resource_limit", "wrong_answer"}
_OWN_LIMITS = {"", "disk", "memory", "open files", "processes", "value"}


class Channel:
    def __init__(self, trial: Trial, process: Supervised) -> None:
        self._trial = trial
        self._process = process

    def expect(self, *kinds: bytes) -> tuple[bytes, bytearray]:
        output, start = self._process.output, frames.HEADER.size
        self._wait_for(start)
        kind, length = frames.HEADER.unpack_from(output)
        if kind not in kinds and kind != frames.FAILED:
            raise forgery()
        self._wait_for(start + length)
        payload = output[start : start + length]
        del output[: start + length]
        if kind == frames.FAILED:
            outcome, detail, limit = texts(payload, 3)
            is_plausible = (outcome == "compile_error") == (frames.COMPILED in kinds)
            if outcome not in _OWN_FAILURES or limit not in _OWN_LIMITS or not is_plausible:
                raise forgery()
            if outcome == "compile_error":
                self._trial.compiler_output = detail
            raise Failed(outcome, detail, limit)
        return kind, payload

    def _wait_for(self, size: int) -> None:
        if not self._process.read_until(size):
            if self._process.output and size == frames.HEADER.size:
                raise forgery()
            raise ended(self._trial.end().status, "before the tests ended")


def forgery() -> Failed:
    return Failed("tampered", "wrote on the channel to the judge", "channel")


def texts(payload: bytearray, count: int) -> list[str]:
    try:
        found = json.loads(payload)
    except (ValueError, RecursionError):
        raise forgery() from None
    if type(found) is not list or [*map(type, found)] != [str] * count:
        raise forgery()
    return [text[:500] for text in found]
