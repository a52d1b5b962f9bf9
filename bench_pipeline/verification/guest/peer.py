"""One end of the talk between an answer and its tests. Either may ask, while the other waits."""

import sys
from _thread import RLock
from collections.abc import Sequence
from typing import Any

from bench_pipeline.verification.guest import exceptions, frames, handles, values
from bench_pipeline.verification.guest.handles import Reader, Remote, is_remote
from bench_pipeline.verification.guest.values import Container, Decoder, Encoder

STREAMS = ("stdin", "stdout", "stderr")


class Peer:
    own_classes: tuple[type, ...] = ()
    is_plain = False

    def __init__(self) -> None:
        self.classes: dict[str, Any] = {}
        # Whether what the other side does to our arguments is done to them here too.
        self.takes_changes = True
        self.has_taken_changes = False
        self._lent: list[Any] = []
        self._numbers: dict[int, int] = {}
        self._readers: dict[int, Reader] = {}
        self._borrowed: dict[int, Remote] = {}
        # Each exception that the other side raised, with its number there, by id.
        self._mirrored: dict[int, tuple[Exception, int]] = {}
        self._turn = RLock()

    def _send(self, kind: bytes, payload: bytes) -> None:
        raise NotImplementedError

    def _receive(self) -> tuple[bytes, bytearray]:
        raise NotImplementedError

    def handle_for(self, value: Any) -> list[Any]:
        if is_remote(value):
            return [value._number_]
        kind: type = type(value)
        return [self._number_for(value), kind.__name__, handles.operations_of(kind)]

    def behind(self, number: int, *description: str) -> Any:
        if not description:
            return self._lent[number]
        if number not in self._borrowed:
            self._borrowed[number] = handles.handle(handles.remote_type(*description), self, number)
        return self._borrowed[number]

    def _number_for(self, value: object) -> int:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._lent)
            self._lent.append(value)
        return self._numbers[id(value)]

    def ask(self, target: Remote, operation: str, args: Any, keywords: Any = None) -> Any:
        sent = Encoder(self)
        request = self._request(sent, target, operation, args, keywords)
        return self.exchange(request, sent.containers if self.takes_changes else ())

    def _request(
        self, sent: Encoder, target: Remote, operation: str, args: Any, keywords: Any
    ) -> bytes:
        named = tuple(keywords.items()) if keywords else ()
        head = (target._number_, operation, self.takes_changes, self._streams())
        return sent.encoded((*head, named, *args))

    def _streams(self) -> tuple[Any, ...] | None:
        """Those of STREAMS that the other side is to use in place of its own, if there are any."""
        return None

    def exchange(self, request: bytes, known: Sequence[Container] = ()) -> Any:
        with self._turn:
            self._send(frames.ASKED, request)
            kind, payload = self._receive()
            while kind == frames.ASKED:
                self.serve(payload)
                kind, payload = self._receive()
        received = Decoder(self, known)
        value = received.decoded(payload)
        self.has_taken_changes |= received.has_updated
        if kind == frames.RAISED:
            raise self._raised_there(value)
        return value

    def _raised_there(self, parts: Any) -> BaseException:
        _, is_ours, number, *rest = parts
        error = self._lent[number] if is_ours else exceptions.rebuilt(self.classes, *rest)
        if not isinstance(error, Exception):
            raise TypeError("it is not an exception")
        if not is_ours:
            self._mirrored[id(error)] = error, number
        return error

    def serve(self, request: bytes | bytearray) -> None:
        received = Decoder(self)
        number, operation, wants_changes, streams, named, *args = received.decoded(request)
        known = received.containers if wants_changes else []
        before = values.contents(known)
        try:
            with self._using(streams):
                result = self._perform(self._lent[number], operation, args, dict(named))
            kind = frames.RETURNED
        except BaseException as error:
            kind, result = frames.RAISED, self._raised_here(error)
        changed = values.changed_since(known, before) if known else ()
        self._send(kind, Encoder(self, known).encoded(result, changed))

    def _using(self, streams: tuple[Any, ...] | None) -> "Redirection":
        return Redirection(None)

    def _perform(self, target: Any, operation: str, args: Any, keywords: Any) -> Any:
        if operation == "next":
            return self._readers.setdefault(id(target), Reader(target)).take(*args)
        return handles.performed(target, operation, args, keywords)

    def _raised_here(self, error: BaseException, description: str = "") -> tuple[Any, ...]:
        if id(error) in self._mirrored:
            return description, True, self._mirrored[id(error)][1]
        return description, False, self._number_for(error), *exceptions.taken_apart(error)


class Redirection:
    def __init__(self, streams: tuple[Any, ...] | None) -> None:
        pairs = zip(STREAMS, streams, strict=True) if streams else ()
        self._streams = {name: stream for name, stream in pairs if stream is not None}

    def __enter__(self) -> None:
        for name, stream in self._streams.items():
            self._streams[name] = getattr(sys, name)
            setattr(sys, name, stream)

    def __exit__(self, *_: object) -> None:
        self.__enter__()
