"""The function that tests call: it passes arguments to the answer's process and decodes results."""

import builtins
import marshal
from types import CodeType
from typing import Any

from bench_pipeline.sandbox.guest.supervision import LimitReached, SandboxFault
from bench_pipeline.verification.guest import frames, values
from bench_pipeline.verification.guest.trial import Failed, Trial, brief, ended

_OWN_FAILURES = {"compile_error", "runtime_error", "resource_limit"}
_OWN_LIMITS = {"", "disk", "memory", "open files", "processes", "value"}


class StandIn:
    def __init__(self, trial: Trial, prelude: CodeType, code: str, entry_point: str) -> None:
        # Kept even if a test catches it: after one of these, the answer cannot pass.
        self.fatal: BaseException | None = None
        self.raised: tuple[Exception, str] | None = None
        self.__name__ = entry_point
        self._trial = trial
        self._last_call: tuple[bytes, bytes | bytearray | None] | None = None
        task = {"kind": "function", "prelude": prelude, "code": code, "entry_point": entry_point}
        self._process = trial.start(marshal.dumps(task), trial.limits)
        self._expect(frames.COMPILED)
        kind, payload = self._expect(frames.LOADED, frames.RAISED)
        if kind == frames.RAISED:
            raise Failed("runtime_error", _texts(payload, 2)[1])

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        if self.fatal:
            raise self.fatal
        request = marshal.dumps((args, keywords))
        self._last_call = request, None
        try:
            self._process.send(frames.frame(frames.CALL, request))
            kind, payload = self._expect(frames.RETURNED, frames.RAISED)
            if kind == frames.RAISED:
                raise self._mirrored(*_texts(payload, 2))
            self._last_call = request, payload
            return _decoded(payload)
        except (Failed, LimitReached, SandboxFault) as failure:
            self.fatal = failure
            raise

    def last_call(self) -> str:
        """The latest call and its result, in words."""
        if not self._last_call:
            return "the answer was not called"
        request, reply = self._last_call
        args, keywords = marshal.loads(request)
        shown = [*map(brief, args), *(f"{key}={brief(each)}" for key, each in keywords.items())]
        call = f"{self.__name__}({', '.join(shown)})"
        return call if reply is None else f"{call} returned {brief(values.decode(reply))}"

    def _mirrored(self, name: str, description: str) -> BaseException:
        """The built-in exception that the answer raised, for tests that expect one."""
        kind = getattr(builtins, name, None)
        detail = f"{description}, in {self.last_call()}"
        # StopIteration would quietly end a test's `map` or `all`.
        if not isinstance(kind, type) or not issubclass(kind, Exception) or kind is StopIteration:
            return Failed("runtime_error", detail)
        try:
            error = kind(description)
        except TypeError:  # it wants other arguments, as UnicodeDecodeError does
            error = ValueError(description) if issubclass(kind, ValueError) else Exception()
        self.raised = error, detail
        return error

    def _expect(self, *kinds: bytes) -> tuple[bytes, bytearray]:
        output, start = self._process.output, frames.HEADER.size
        self._wait_for(start)
        kind, length = frames.HEADER.unpack_from(output)
        if kind not in kinds and kind != frames.FAILED:
            raise _forgery()
        self._wait_for(start + length)
        payload = output[start : start + length]
        del output[: start + length]
        if kind == frames.FAILED:
            outcome, detail, limit = _texts(payload, 3)
            is_plausible = (outcome == "compile_error") == (frames.COMPILED in kinds)
            if outcome not in _OWN_FAILURES or limit not in _OWN_LIMITS or not is_plausible:
                raise _forgery()
            if outcome == "compile_error":
                self._trial.compiler_output = detail
            raise Failed(outcome, detail, limit)
        return kind, payload

    def _wait_for(self, size: int) -> None:
        if not self._process.read_until(size):
            if self._process.output and size == frames.HEADER.size:
                raise _forgery()
            raise ended(self._trial.end().status, "before the tests ended")


def _forgery() -> Failed:
    return Failed("tampered", "wrote on the channel to the judge", "channel")


def _decoded(payload: bytearray) -> Any:
    try:
        return values.decode(payload)
    except values.Malformed:
        raise _forgery() from None


def _texts(payload: bytearray, count: int) -> list[str]:
    texts = _decoded(payload)
    if type(texts) is not list or [*map(type, texts)] != [str] * count:
        raise _forgery()
    return [text[:500] for text in texts]
