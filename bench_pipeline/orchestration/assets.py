"""An asset for each stage of a night, and one for each table that users query."""

import inspect
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

import dagster as dg

from bench_pipeline.errors import BenchError
from bench_pipeline.limits import checked_reason
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import EVALUATE, PHASES, SNAPSHOT, start_entries
from bench_pipeline.night.outputs import comment_on, tables_of
from bench_pipeline.night.stage import Phase, Stage, Summary
from bench_pipeline.orchestration import calendar
from bench_pipeline.orchestration.metadata import made_by, severity_of
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import Partitions, date_of, entry_of
from bench_pipeline.orchestration.resources import working_on
from bench_pipeline.orchestration.whole_night import REVISE_HELP
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES

# Only for faults that may pass: see `errors_explained`.
_RETRIES = dg.RetryPolicy(max_retries=2, delay=20, backoff=dg.Backoff.EXPONENTIAL)
# What people and other assets read.
_KEPT_FRESH = ("revision", "site", "bench_duckdb")
_PLANNING = (SNAPSHOT.stages[0], EVALUATE.stages[0])
_REVISE = {"revise": dg.Field(dg.Noneable(str), description=REVISE_HELP)}


def night_assets(
    project: Project, names: Names, partitions: Partitions
) -> Iterator[dg.AssetsDefinition]:
    for phase in PHASES:
        dated = partitions.by_date_and_entry if phase is EVALUATE else partitions.by_date
        for stage in phase.stages:
            specs = [*_specs(project, names, phase, stage, dated if stage.is_dated else None)]
            yield _assets(names, stage, specs)


def _specs(
    project: Project,
    names: Names,
    phase: Phase,
    stage: Stage,
    partitions: dg.PartitionsDefinition[Any] | None,
) -> Iterator[dg.AssetSpec]:
    code_version, schedule = stage.code_version(project), project.config.benchmark.schedule
    yield dg.AssetSpec(
        names.key(stage.name),
        description=inspect.getdoc(stage.work),
        deps=[*map(names.key, stage.after)],
        group_name=names.of(phase.group),
        kinds={stage.kind} if stage.kind else None,
        metadata=_declaration(stage.name) if stage.name in TABLES else None,
        partitions_def=partitions,
        code_version=code_version,
        freshness_policy=calendar.freshness(schedule) if stage.name in _KEPT_FRESH else None,
    )
    for table in (name for name in tables_of(stage) if name != stage.name):
        yield dg.AssetSpec(
            names.key(table),
            description=comment_on(table),
            deps=[names.key(stage.name)],
            group_name=names.of("nightly_tables" if stage.is_dated else "database"),
            kinds={stage.kind or "parquet"},
            metadata=_declaration(table),
            partitions_def=partitions,
            code_version=code_version,
        )


def _declaration(name: str) -> dict[str, Any]:
    if not (table := TABLES.get(name)):
        return {"dagster/table_name": name}  # a view's columns are known once it is made
    columns = [dg.TableColumn(each.name, str(each.type), each.comment) for each in table.columns]
    return {"dagster/table_name": name, "dagster/column_schema": dg.TableSchema(columns)}


def _assets(names: Names, stage: Stage, specs: list[dg.AssetSpec]) -> dg.AssetsDefinition:
    @dg.multi_asset(
        name=names.of(stage.name),
        specs=specs,
        check_specs=[*_check_specs(names, stage)],
        can_subset=True,
        required_resource_keys={names.resource},
        config_schema=_REVISE if stage in _PLANNING else None,
        pool=names.of("sandboxes") if stage.waits_for == "sandboxes" else None,
        # A call to a model has retries of its own, which a budget binds.
        retry_policy=None if stage.waits_for == "models" else _RETRIES,
    )
    def assets(context: dg.AssetExecutionContext) -> Iterator[Any]:
        with working_on(context.op_execution_context, names) as project:
            key = _partition(context, stage)
            night, entry = project.night(date_of(key)), entry_of(key)
            summary = _run(context, names, stage, night, entry)
            made = [*made_by(night, stage, entry, summary)]
        for each in made:
            if names.key(each.asset) in context.selected_asset_keys:
                yield dg.MaterializeResult(
                    asset_key=names.key(each.asset),
                    metadata=each.metadata,
                    data_version=dg.DataVersion(each.data_version),
                )
        if stage.check and context.selected_asset_check_keys:
            yield dg.AssetCheckResult(
                asset_key=names.key(stage.name),
                passed=not summary.fault,
                description=summary.fault,
                severity=severity_of(stage.check),
            )

    return assets


def _partition(context: dg.AssetExecutionContext, stage: Stage) -> str:
    if not stage.is_dated:
        return str(datetime.now(UTC).date())
    if not context.has_partition_key:  # as when a check is executed alone
        raise BenchError(f"this needs a date. Materialize {stage.name}, which runs its check too.")
    return str(context.partition_key)


def _run(
    context: dg.AssetExecutionContext, names: Names, stage: Stage, night: Night, entry: str | None
) -> Summary:
    if names.key(stage.name) not in context.selected_asset_keys:
        if not context.selected_asset_check_keys:  # its lesser tables are only counted
            if stage.is_dated:
                night.drafting().required_plan()
            return Summary()
        if stage.waits_for == "models":
            raise BenchError(
                f"a check alone must not spend money on a model. Materialize {stage.name}."
            )
    if stage in _PLANNING:
        if reason := context.op_execution_context.op_config.get("revise"):
            night = replace(night, revise=checked_reason(reason))
        # A sensor starts an entry only on a night whose plan has just been fixed.
        if entry and "dagster/sensor_name" not in context.run.tags:
            start_entries(night, [entry])
    return stage.run(night, entry)


def _check_specs(names: Names, stage: Stage) -> Iterator[dg.AssetCheckSpec]:
    if check := stage.check:
        yield dg.AssetCheckSpec(
            check.name,
            asset=names.key(stage.name),
            description=check.description,
            blocking=check.effect == "stops",
        )
