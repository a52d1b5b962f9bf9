"""The job `night`, which is a whole night in one step. It is what `bench-pipeline run` executes.

A run for each entry, with a step for each stage, would cost more than an unchanged night's work.
"""

import traceback
from collections.abc import Callable, Collection, Mapping
from typing import Any

import dagster as dg
from pydantic import Field

from bench_pipeline.config.file import entry_ids
from bench_pipeline.errors import BenchError
from bench_pipeline.limits import checked_reason
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import EntryFault, run_directly, run_night
from bench_pipeline.night.preflight import check_inputs
from bench_pipeline.night.stage import Phase
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import date_of
from bench_pipeline.orchestration.recording import Recorder
from bench_pipeline.orchestration.resources import errors_explained, run_log, working_on

JOB, OP = "night", "run_night"
REVISE_HELP = "To redo a past night with the current settings, give a reason. It is published."


class RunOptions(dg.Config):
    entries: list[str] | None = Field(default=None, description="Run only these entries or sweeps.")
    revise: str | None = Field(default=None, description=REVISE_HELP)
    sandbox: str | None = Field(
        default=None, description="Use this sandbox instead of bench.toml's."
    )


Work = Callable[[dg.OpExecutionContext, RunOptions], list[EntryFault]]


def night_job(
    names: Names,
    dates: dg.PartitionsDefinition[Any],
    work: Work | None = None,
    resources: Mapping[str, object] | None = None,
) -> dg.JobDefinition:
    """The command brings its own `work`, because it has opened and checked the night already."""

    def launched(context: dg.OpExecutionContext, options: RunOptions) -> list[EntryFault]:
        with working_on(context, names) as project:
            if not context.has_partition_key:
                raise BenchError("this job needs a date. Choose one as its partition.")
            reason = None if options.revise is None else checked_reason(options.revise)
            day = date_of(context.partition_key)
            night = Night(project.load(options.sandbox), day, run_log(), reason)
            only = entry_ids(options.entries or (), night.project.config.entries) or None
            check_inputs(night, only)
            return run_recorded(context, names, night, only)

    @dg.op(name=names.of(OP), required_resource_keys=set() if work else {names.resource})
    def run_whole(context: dg.OpExecutionContext, config: RunOptions) -> None:
        with errors_explained():
            if faults := (work or launched)(context, config):
                raise BenchError("\n".join(map(str, faults)))

    @dg.job(
        name=names.of(JOB),
        partitions_def=dates,
        resource_defs=resources,
        run_tags=names.run_tags,
        executor_def=dg.in_process_executor,
    )
    def night() -> None:
        """Runs a whole night in one step, like `bench-pipeline run`. It is the quickest way."""
        run_whole()

    return night


def run_recorded(
    context: dg.OpExecutionContext, names: Names, night: Night, only: Collection[str] | None
) -> list[EntryFault]:
    recorder = Recorder(context, names, night)

    def run_phase(night: Night, phase: Phase, entry: str | None) -> list[str]:
        try:
            return run_directly(night, phase, entry, recorder.record)
        except (BenchError, OSError) as error:
            return [str(error)]
        except Exception:  # a fault of ours, which still must not take the other entries with it
            return [traceback.format_exc()]

    try:
        return run_night(night, run_phase, only)
    finally:
        recorder.record_checks()
