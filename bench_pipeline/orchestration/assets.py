"""An asset for each stage of a night."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any

import dagster as dg
from pydantic import Field

from bench_pipeline.files.writing import as_markdown
from bench_pipeline.limits import checked_reason
from bench_pipeline.night.order import EVALUATE, PHASES, PUBLISH, start_entries
from bench_pipeline.night.stage import Phase, Stage, Summary
from bench_pipeline.orchestration.automation import is_launched_by_hand
from bench_pipeline.orchestration.partitions import Partitions, date_of, entry_of
from bench_pipeline.orchestration.resources import Nights, errors_explained

# Dagster refuses `MaterializeResult[None]` on an asset with checks, and mypy the bare name.
if TYPE_CHECKING:
    Materialized = dg.MaterializeResult[None]
else:
    Materialized = dg.MaterializeResult

_MOST_LISTED = 200


class Revise(dg.Config):
    revise: str | None = Field(
        None, description="Why a night that has later ones is to get today's settings."
    )


def night_assets(partitions: Partitions) -> Iterator[dg.AssetsDefinition]:
    for phase in PHASES:
        dated = partitions.by_date_and_entry if phase is EVALUATE else partitions.by_date
        for stage in phase.stages:
            yield _asset(phase, stage, dated if stage.is_dated else None)


def _asset(
    phase: Phase, stage: Stage, partitions: dg.PartitionsDefinition[Any] | None
) -> dg.AssetsDefinition:
    is_planning = phase is not PUBLISH and stage is phase.stages[0]

    @dg.asset(
        name=stage.name,
        description=inspect.getdoc(stage.work),
        deps=stage.after,
        partitions_def=partitions,
        group_name=phase.group,
        kinds={stage.kind} if stage.kind else None,
        check_specs=[*_check_specs(stage)],
        config_schema=Revise.to_config_schema().as_field() if is_planning else None,
    )
    def asset(context: dg.AssetExecutionContext, project: dg.ResourceParam[Nights]) -> Materialized:
        key = context.partition_key if context.has_partition_key else str(datetime.now(UTC).date())
        with errors_explained():
            night, entry = project.night(date_of(key)), entry_of(key)
            if is_planning and (reason := context.op_execution_context.op_config.get("revise")):
                night = replace(night, revise=checked_reason(reason))
            if is_planning and entry and is_launched_by_hand(context.run.tags):
                start_entries(night, [entry])
            summary = stage.run(night, entry)
        return dg.MaterializeResult(
            metadata={name: _metadata(fact) for name, fact in summary.facts.items()},
            check_results=[*_check_results(stage, summary)],
        )

    return asset


def _check_specs(stage: Stage) -> Iterator[dg.AssetCheckSpec]:
    if check := stage.check:
        is_blocking = check.effect == "stops"
        yield dg.AssetCheckSpec(
            check.name, asset=stage.name, description=check.description, blocking=is_blocking
        )


def _check_results(stage: Stage, summary: Summary) -> Iterator[dg.AssetCheckResult]:
    if check := stage.check:
        levels = dg.AssetCheckSeverity
        severity = levels.WARN if check.effect == "warns" else levels.ERROR
        yield dg.AssetCheckResult(
            passed=not summary.fault, description=summary.fault, severity=severity
        )


def _metadata(fact: Any) -> Any:
    if isinstance(fact, Path):
        return dg.MetadataValue.path(fact)
    if not isinstance(fact, list):
        return fact
    cells = [[*line.values()] for line in fact[:_MOST_LISTED]]
    return dg.MetadataValue.md(as_markdown([*fact[0]], cells) if fact else "None.")
