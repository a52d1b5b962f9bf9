"""The records of the registration log. A field's name is a key of the JSON that is signed.

A field with a default is one that release 0.1.0 did not sign, so its records do not promise it.
"""

from datetime import date
from typing import Any, Literal

from bench_pipeline.tables.schema import Row

# What an entry declares beside its configuration. `scoreboard` has the same columns.
DECLARED = ("samples", "refresh", "training_cutoff", "conflict_of_interest", "submitted_by")


class Limits(Row):
    timeout_s: float
    memory_mb: int
    output_mb: int


class Retries(Row):
    provider_fault: int
    rate_limit: int
    wrong_answer: int


class Plan(Row):
    metric: str
    k: list[int]
    interval: str
    seed: int
    min_coverage: float
    max_withheld: float
    test: str
    alpha: float
    correction: str
    comparisons: list[list[str]]
    # Each as bench.toml spells it, with no default.
    windows: list[dict[str, Any]]
    limits: Limits
    retries: Retries
    failures: str
    budget_usd: float | None


class RegisteredProblem(Row):
    problem_id: str
    commitment: str
    split: str | None
    retired_on: date | None
    frozen_splits: list[str]
    is_regression: bool
    is_late: bool


class RegisteredLanguage(Row):
    """As in `controls`."""

    toolchain_digest: str | None
    profile_digest: str | None
    lock_digest: str | None


class RegisteredSuite(Row):
    suite: str
    commitment: str
    problems: list[RegisteredProblem]
    retired: list[str]
    language: RegisteredLanguage | None = None
    # The ids in each group of two or more.
    groups: list[list[str]] | None = None


class RegisteredEntry(Row):
    """An entry on one suite."""

    training_cutoff: date | None
    base: str | None
    conflict_of_interest: str | None
    submitted_by: str | None
    samples: int
    refresh: str
    budget_usd: float | None
    entry: str
    harness: str
    model: str
    suite: str
    config_digest: str
    answers_digest: str | None
    # The digest that the same answers had when the suite had other problems.
    extends: str | None
    is_late: bool


class LastScore(Row):
    entry: str
    suite: str
    config_digest: str
    answers_digest: str | None
    last_run_date: date
    last_pass_at_1: float


class RegistrationTerms(Row):
    kind: Literal["registration"] = "registration"
    benchmark: str
    hypothesis: str | None
    plan: Plan
    suites: list[RegisteredSuite]
    entries: list[RegisteredEntry]
    # Those that count. If it names none, all do.
    nights: list[date] | None = None

    def problems(self, suite: str | None = None) -> list[RegisteredProblem]:
        return [row for each in self.suites if suite in (None, each.suite) for row in each.problems]


class WithdrawalTerms(Row):
    kind: Literal["withdrawal"] = "withdrawal"
    entry: str
    reason: str


class ResultsSoFar(Row):
    """Signed with every record, so that an entry's score outlasts its withdrawal."""

    has_results: bool
    last_scores: list[LastScore]
    nights_with_results: list[date] | None = None


class Signed(ResultsSoFar):
    log_version: int
    sequence: int
    previous: str | None
    signed_at: str
    signing_key: str
    # The digest and the signature of every other field, as canonical JSON.
    id: str
    signature: str


class Registration(Signed, RegistrationTerms):
    """A signed record of the entries, the problems and the plan."""


class Withdrawal(Signed, WithdrawalTerms):
    """A signed record that an entry is given up, on every suite."""


Record = Registration | Withdrawal
