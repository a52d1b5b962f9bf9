"""Verification on dask.distributed: batches go out and verdicts come back, and nothing else."""

import os
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from bench_pipeline.config.sandbox import Cluster, Sandbox
from bench_pipeline.digests import digest
from bench_pipeline.environments.locks import recorded_pins
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.languages.language import Language
from bench_pipeline.sandbox.contract import Platform, guest_code_digest
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.verification.backends import working_backend
from bench_pipeline.verification.batches import GUEST_PACKAGE, Batch
from bench_pipeline.verification.workers import LocalWorkers

try:
    import distributed
except ImportError:
    raise InputError("[cluster] needs an extra: pip install 'bench-pipeline[cluster]'") from None

_CONNECT_S = 30
# How long a run goes on waiting with no worker, and with workers that finish nothing.
NO_WORKER_S = 60
_STALL_S = 3600
_ATTEMPTS = 3


@dataclass(frozen=True)
class _Assignment:
    """The sandbox that a worker must be able to make."""

    language: Language
    settings: Sandbox
    platform: Platform
    judge: str

    @cached_property
    def key(self) -> str:
        return digest([self.language.id, self.settings.memory_mb, self.platform.digest, self.judge])


# In a worker's process: its sandboxes, which stay warm from batch to batch and from run to run.
_warm: dict[str, LocalWorkers] = {}
_warming = threading.Lock()


def _sandboxes(assignment: _Assignment) -> LocalWorkers:
    with _warming:
        if assignment.key not in _warm:
            if guest_code_digest(GUEST_PACKAGE) != assignment.judge:
                raise BenchError("it has a different release of bench-pipeline")
            backend, guest = working_backend(assignment.language, assignment.settings)
            if backend.platform != assignment.platform:
                guest.close()
                raise BenchError(f"it has {backend.platform}")
            _warm[assignment.key] = LocalWorkers(backend, os.cpu_count() or 1, guest)
        return _warm[assignment.key]


def _refusal(assignment: _Assignment) -> str | None:
    try:
        _sandboxes(assignment)
    except BenchError as error:
        return str(error)
    return None


def _grade(assignment: _Assignment, batch: Batch) -> list[Verdict]:
    return _sandboxes(assignment).grade(batch)


class ClusterWorkers:
    def __init__(self, cluster: Cluster, language: Language, settings: Sandbox, platform: Platform):
        self.platform = platform
        settings = settings.model_copy(update={"backend": platform.sandbox})
        # Even the default packages are ours, whatever a worker has installed.
        language = language.having(recorded_pins(platform.packages))
        self._assignment = _Assignment(
            language, settings, platform, guest_code_digest(GUEST_PACKAGE)
        )
        self._cluster = cluster
        self._client: Any = None

    def run(self, batches: Sequence[Batch]) -> Iterator[tuple[int, list[Verdict]]]:
        if batches and not self._client:
            self._client = self._connect()
            self._require_fit_workers()
        return self._collect(
            batches, {self._submit(each): (n, 1) for n, each in enumerate(batches)}
        )

    def close(self) -> None:
        if self._client:
            self._client.close()

    def _connect(self) -> Any:
        cluster, security = self._cluster, None
        if cluster.tls_ca_file:
            security = distributed.Security(
                require_encryption=True,
                tls_ca_file=str(cluster.tls_ca_file),
                tls_client_cert=str(cluster.tls_cert_file),
                tls_client_key=cluster.tls_key_file and str(cluster.tls_key_file),
            )
        try:
            return distributed.Client(
                cluster.scheduler, timeout=_CONNECT_S, security=security, set_as_default=False
            )
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise BenchError(
                f"the scheduler at {cluster.scheduler} cannot be used: {error}"
            ) from None

    def _require_fit_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=NO_WORKER_S)
            # As tasks, because building a sandbox would block a worker's event loop.
            probes = {
                address: self._client.submit(
                    _refusal, self._assignment, workers=[address], pure=False
                )
                for address in self._client.nthreads()
            }
        except (OSError, TimeoutError):
            raise BenchError(
                f"the scheduler at {self._cluster.scheduler} has no workers."
            ) from None
        refused = []
        for address, probe in probes.items():
            with suppress(TimeoutError):  # busy or gone; each batch checks its worker again
                if reason := probe.result(timeout=_CONNECT_S):
                    refused.append(f"\n  {address}: {reason}")
        if refused:
            raise BenchError(
                f"verdicts must all come from {self.platform}, so these workers are refused:"
                f"{''.join(refused)}\nStop them, or give every machine the same pinned image."
            )

    def _submit(self, batch: Batch) -> Any:
        sent = replace(batch, needs=batch.needs.portable())
        return self._client.submit(_grade, self._assignment, sent, pure=False)

    def _collect(
        self, batches: Sequence[Batch], pending: dict[Any, tuple[int, int]]
    ) -> Iterator[tuple[int, list[Verdict]]]:
        """A batch may run twice when a worker dies, but each is taken from `pending` once."""
        last_result = last_worker = time.monotonic()
        while pending:
            for future in [future for future in pending if future.done()]:
                position, attempt = pending.pop(future)
                last_result = last_worker = time.monotonic()
                try:
                    verdicts = future.result(timeout=_CONNECT_S)
                except Exception as error:  # whatever a worker or the scheduler raised
                    if isinstance(error, BenchError):  # an unfit worker has joined
                        self._require_fit_workers()
                    if attempt < _ATTEMPTS and self._has_workers():
                        pending[self._submit(batches[position])] = position, attempt + 1
                        continue
                    verdicts = _lost(batches[position], f"{type(error).__name__}: {error}")
                yield position, verdicts
            time.sleep(0.05)
            if time.monotonic() - last_worker > 1 and self._has_workers():
                last_worker = time.monotonic()
            if time.monotonic() > min(last_worker + NO_WORKER_S, last_result + _STALL_S):
                for position, _ in pending.values():
                    yield position, _lost(batches[position], "no worker took it")
                return

    def _has_workers(self) -> bool:
        try:
            return self._client.status == "running" and bool(self._client.nthreads())
        except OSError:
            return False


def _lost(batch: Batch, reason: str) -> list[Verdict]:
    return [Verdict("infra_error", f"the cluster failed: {reason}")] * len(batch.codes)
