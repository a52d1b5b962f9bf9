"""What a registration promises about method, and how a night can depart from it."""

from collections.abc import Iterator, Sequence
from datetime import date

from bench_pipeline.config.benchmark import WindowSettings
from bench_pipeline.config.file import Config
from bench_pipeline.registry.records import Limits, Plan, Retries
from bench_pipeline.scoring.windows import stored_settings, window_on
from bench_pipeline.stats.level import ALPHA
from bench_pipeline.tables.scoring import WindowRow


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
    planned = {window_on(day, WindowSettings.model_validate(each)) for each in plan.windows}
    differing = planned ^ {window_on(day, each) for each in used.windows}
    for name in sorted({window.id for window in differing}):
        yield f"the window {name} is not as registered"
