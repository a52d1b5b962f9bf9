"""What a bundle's files hold. The fields of a type are the keys of its JSON, in order."""

from datetime import date
from typing import Literal, NamedTuple

from bench_pipeline.tables.columns import Form
from bench_pipeline.tables.schema import Row
from bench_pipeline.verification.setup import Setup


class Label(Row):
    """What a manifest says beside its list of files."""

    name: str
    run_date: date
    kind: Literal["public", "private"]
    is_draft: bool
    private_digest: str | None
    generator: str


class Manifest(Label):
    """manifest.json, whose keys are sorted."""

    format_version: int
    # Each file's digest, by its name.
    files: dict[str, str]


class ReleaseCheck(Row):
    """An item of checklist.json."""

    check: str
    passed: bool
    reason: str | None


class Configuration(Row):
    """A line of configurations.jsonl. An entry that was not run has no `config`."""

    suite: str
    entry: str
    model: str
    harness: str
    config_digest: str
    answers_digest: str | None
    config: str | None
    samples: int
    refresh: str
    training_cutoff: date | None
    conflict_of_interest: str | None
    submitted_by: str | None


class BundledProblem(Row):
    """A line of problems.jsonl. A public bundle has no `salt` or `content` of a held-out one."""

    suite: str
    problem_id: str
    language: str
    split: str | None
    added_at: date | None
    retired_on: date | None
    frozen_splits: list[str]
    is_regression: bool
    slices: list[str]
    # The other suites that pose it.
    twin_in: list[str]
    # The first problem of its group. A group's own name may be private.
    grouped_with: str | None
    is_held_out: bool
    commitment: str | None
    salt: str | None
    content: str | None


class BundledControl(Row):
    """A line of controls.jsonl."""

    suite: str
    problem_id: str
    status: str
    is_scored: bool
    cpu_limit_s: float
    assurance: str


class PrivateControl(BundledControl):
    reason: str | None


class BundledPlatform(Row):
    """What a replay needs of a line of platform.jsonl."""

    suite: str
    packages: str | None
    setup: Setup | None


class SampleKey(NamedTuple):
    suite: str
    entry: str
    problem_id: str
    sample: int


class OfSample(Row):
    suite: str
    entry: str
    problem_id: str
    sample: int

    @property
    def key(self) -> SampleKey:
        return SampleKey(self.suite, self.entry, self.problem_id, self.sample)


class Observation(OfSample):
    """A line of observations.jsonl."""

    outcome: str | None
    passed: bool | None
    cost_usd: float | None
    input_tokens: int | None
    output_tokens: int | None
    latency_s: float | None
    confidence: float | None
    flags: list[str]


class _InPool(Row):
    window_id: str
    run_date: date


class PooledObservation(Observation, _InPool):
    """A line of pooled.jsonl."""


class BundledAnswer(OfSample):
    """A line of answers.jsonl."""

    form: Form
    finish_reason: str | None
    text: str
    is_redacted: bool


class PrivateAnswer(BundledAnswer):
    """With what the judge said, if it was graded."""

    detail: str
    log: str
