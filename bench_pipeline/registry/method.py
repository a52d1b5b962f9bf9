"""What a registration promises about method, and how a night can depart from it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date
from itertools import groupby
from typing import Any

from bench_pipeline.config.benchmark import WindowSettings
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.file import Config
from bench_pipeline.project import Project
from bench_pipeline.registry.amendments import language_changes
from bench_pipeline.registry.records import Limits, Plan, RegisteredEntry, RegisteredSuite, Retries
from bench_pipeline.scoring.windows import stored_settings, window_on
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.tables.generation import NoticeRow
from bench_pipeline.tables.scoring import WindowRow
from bench_pipeline.verification.setup import Setup


def plan_of(config: Config) -> Plan:
    from bench_pipeline.generation.providers.calls import RETRY_PAUSES_S, THROTTLED_PAUSES_S

    benchmark, sandbox = config.benchmark, config.sandbox
    return Plan(
        metric="pass@1, every problem weighing the same",
        k=sorted({1, *benchmark.k}),
        interval=benchmark.interval,
        seed=benchmark.seed,
        min_coverage=benchmark.min_coverage,
        max_withheld=benchmark.max_withheld,
        test="paired sign-flip, two-sided; with repeats, the larger p of it and a t-test",
        alpha=ALPHA,
        correction="Holm, over every pair of ranked entries in a window",
        comparisons=[[*pair] for pair in config.registration.comparisons],
        windows=[
            each.model_dump(mode="json", by_alias=True, exclude_defaults=True)
            for each in benchmark.windows
        ],
        limits=Limits(
            timeout_s=sandbox.timeout_s, memory_mb=sandbox.memory_mb, output_mb=sandbox.output_mb
        ),
        retries=Retries(
            provider_fault=len(RETRY_PAUSES_S), rate_limit=len(THROTTLED_PAUSES_S), wrong_answer=0
        ),
        failures=(
            "A refusal, a cut-off reply and a timeout are failures. A fault of the provider or the "
            "sandbox lowers coverage, and is retried by the next run. A failed entry stays listed."
        ),
        budget_usd=config.budget.night_usd,
    )


def departures(plan: Plan, day: date, windows: Sequence[WindowRow], ks: set[int]) -> Iterator[str]:
    """`windows` and `ks` are what the night stored."""
    used = stored_settings(windows)
    for name in ("interval", "seed", "min_coverage"):
        if getattr(used, name) != getattr(plan, name):
            yield f"`{name}` is {getattr(used, name)}, and {getattr(plan, name)} is registered"
    if ks != set(plan.k):
        yield f"`k` is {sorted(ks)}, and {plan.k} is registered"
    planned = {window_on(day, _signed_window(each)) for each in plan.windows}
    differing = planned ^ {window_on(day, each) for each in used.windows}
    for name in sorted({window.id for window in differing}):
        yield f"the window {name} is not as registered"


def _signed_window(keys: dict[str, Any]) -> WindowSettings:
    """It is signed without its defaults, which may have been all that it had."""
    return WindowSettings.model_validate({"nights": 1} | keys)


def setup_departures(plan: Plan, suite: RegisteredSuite, used: Setup) -> Iterator[str]:
    for name, promised in (vars(plan.limits) | {"max_withheld": plan.max_withheld}).items():
        if (value := getattr(used, name)) != promised:
            yield f"`{name}` is {value}, and {promised} is registered"
    for part in language_changes(suite.language, used) if suite.language else ():
        yield f"the {part} of {suite.suite} is not as registered"


def with_budgets(notices: Iterable[NoticeRow], project: Project, entry: Entry) -> list[NoticeRow]:
    """A budget moves a score only when it stops an entry, so that is when it is kept."""
    night_usd = project.config.budget.night_usd
    return [
        replace(row, budget_usd=entry.budget_usd, night_usd=night_usd)
        if row.kind == "budget_paused"
        else row
        for row in notices
    ]


def is_cut_short(plan: Plan, entry: RegisteredEntry, notice: NoticeRow) -> bool:
    """Whether it was stopped under a smaller budget than it was promised."""
    budgets = (notice.budget_usd, entry.budget_usd), (notice.night_usd, plan.budget_usd)
    return notice.entry == entry.entry and any(
        used is not None and (promised is None or used < promised) for used, promised in budgets
    )


def nights_in_words(nights: Sequence[date]) -> str:
    """They are in order. Those in a row are given as a range."""
    runs = groupby(enumerate(nights), lambda each: each[1].toordinal() - each[0])
    spans = ([str(day) for _, day in run] for _, run in runs)
    return ", ".join(" to ".join(dict.fromkeys([own[0], own[-1]])) for own in spans)
