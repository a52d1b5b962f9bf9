"""Grades programs in one language: each distinct one once, from the cache where it can."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

from bench_pipeline.config.sandbox import Cluster, Sandbox
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.languages.diagnostics import diagnose
from bench_pipeline.languages.language import Flag, Language
from bench_pipeline.languages.replies import EXTRACTOR_VERSION
from bench_pipeline.progress import Progress, no_progress
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import guest_code_digest
from bench_pipeline.sandbox.guest.supervision import Limits
from bench_pipeline.verification import integrity
from bench_pipeline.verification.backends import working_backend
from bench_pipeline.verification.cache import VerdictCache
from bench_pipeline.verification.verdicts import GUEST_PACKAGE, Batch, Verdict
from bench_pipeline.verification.workers import LocalWorkers, Workers


class Job(NamedTuple):
    problem: Problem
    code: str
    cpu_limit_s: float


@dataclass(frozen=True)
class _Setting:
    """Everything that decides a verdict, but for the code."""

    check: dict[str, Any]
    limits: Limits
    digest: str


class Grader:
    def __init__(
        self, language: Language, settings: Sandbox, workers: Workers, cache: VerdictCache
    ) -> None:
        self.language = language
        self.settings = settings
        self.platform = workers.platform
        self.n_graded = 0  # programs sent to a sandbox, so not repeats and not cached ones
        self._workers = workers
        self._cache = cache
        self._judge = digest([self.platform.digest, guest_code_digest(GUEST_PACKAGE)])
        self._settings_by_problem: dict[tuple[str, float], _Setting] = {}

    def grade(self, jobs: Sequence[Job], progress: Progress = no_progress) -> list[Verdict]:
        keys = [text_digest(self._setting(job).digest + job.code) for job in jobs]
        distinct = dict(zip(keys, jobs, strict=True))
        verdicts = {key: found for key in distinct if (found := self._cache.get(key))}
        fresh = {key: job for key, job in distinct.items() if key not in verdicts}
        self.n_graded += len(fresh)

        def settle(finished: dict[str, Verdict]) -> None:
            self._cache.add(finished)
            verdicts.update(finished)
            progress(len(verdicts), len(distinct))

        settle({})
        doubtful: dict[str, Job] = {}
        running = self._run(fresh)
        # Read while the sandboxes work.
        flags = {key: self._flags(job) for key, job in distinct.items()}
        for finished in running:
            doubtful |= {
                key: fresh[key] for key in finished if finished[key].may_be_the_hosts_doing
            }
            settle({key: verdict for key, verdict in finished.items() if key not in doubtful})
        for finished in self._run(doubtful):  # now that our own load is gone
            settle(finished)
        for key, job in distinct.items():
            verdicts[key] = integrity.flagged(self._diagnosed(job, verdicts[key]), flags[key])
        return [verdicts[key] for key in keys]

    def forget_tests(self) -> None:
        self._settings_by_problem.clear()

    def _flags(self, job: Job) -> list[Flag]:
        try:
            return self.language.flags(job.problem, job.code)
        except (RecursionError, ValueError):  # source that is past Python's own limits
            return []

    def _diagnosed(self, job: Job, verdict: Verdict) -> Verdict:
        if not verdict.compiler_output:
            return verdict
        lines_before = self._setting(job).check.get("around", [""])[0].count("\n")
        profile = self.language.profile
        return verdict.diagnosed(diagnose(profile, verdict.compiler_output, job.code, lines_before))

    def grading_digest(self, job: Job) -> str:
        """Covers the tests, the limits, the extractor, the judge and the platform."""
        return self._setting(job).digest

    def _run(self, jobs: dict[str, Job]) -> Iterator[dict[str, Verdict]]:
        by_setting = defaultdict(list)
        for key, job in jobs.items():
            by_setting[self._setting(job).digest].append(key)
        # Small enough that a few problems with many answers still fill every worker.
        size = max(1, min(self.language.batch_size, len(jobs) // (4 * self.settings.workers)))
        groups = [
            keys[start : start + size]
            for keys in by_setting.values()
            for start in range(0, len(keys), size)
        ]
        batches = [
            Batch(setting.check, setting.limits, [jobs[key].code for key in group])
            for group in groups
            for setting in [self._setting(jobs[group[0]])]
        ]
        return (
            dict(zip(groups[position], verdicts, strict=True))
            for position, verdicts in self._workers.run(batches)
        )

    def _setting(self, job: Job) -> _Setting:
        known = job.problem.digest, job.cpu_limit_s
        if known not in self._settings_by_problem:
            check, sandbox = self.language.check(job.problem), self.settings
            limits = Limits(
                job.cpu_limit_s, sandbox.memory_mb, sandbox.output_mb, self.language.reserved_mb
            )
            key = digest([self._judge, EXTRACTOR_VERSION, check, asdict(limits)])
            self._settings_by_problem[known] = _Setting(check, limits, key)
        return self._settings_by_problem[known]


@contextmanager
def open_grader(
    language: Language, settings: Sandbox, cluster: Cluster | None = None, cache: Path | None = None
) -> Iterator[Grader]:
    backend, guest = working_backend(language, settings)
    workers: Workers
    if cluster:
        guest.close()
        from bench_pipeline.verification.cluster import ClusterWorkers

        workers = ClusterWorkers(cluster, language, settings, backend.platform)
    else:
        workers = LocalWorkers(backend, settings.workers, guest)
    with closing(workers), closing(VerdictCache(cache)) as verdicts:
        yield Grader(language, settings, workers, verdicts)


def project_grader(
    project: Project, language: str, suite: str | None = None
) -> AbstractContextManager[Grader]:
    cache, config = project.warehouse_folder / ".cache" / "verdicts.sqlite", project.config
    return open_grader(project.language_of(suite, language), config.sandbox, config.cluster, cache)
