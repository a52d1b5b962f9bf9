"""Checks of what is published: that it passes its audit, and that no night is missing from it."""

from collections.abc import Callable
from datetime import UTC, datetime

import dagster as dg

from bench_pipeline.errors import BenchError
from bench_pipeline.night.announcements import announce_missed, missed_in_words
from bench_pipeline.orchestration.calendar import missed_nights
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import PARTITION_TAG, date_of
from bench_pipeline.orchestration.resources import working_on
from bench_pipeline.project import Project

_NO_NIGHT_MISSED = "no_night_missed"


def revision_checks(names: Names) -> dg.AssetChecksDefinition:
    key = names.key("revision")
    audit = dg.AssetCheckSpec(
        "audit_passes",
        asset=key,
        description="An independent implementation recomputes the published figures, and agrees.",
    )
    missed = dg.AssetCheckSpec(
        _NO_NIGHT_MISSED,
        asset=key,
        description="Each night that was due in the last 30 days was published, or is running.",
    )

    @dg.multi_asset_check(
        name=names.of("revision_checks"),
        specs=[audit, missed],
        can_subset=True,
        required_resource_keys={names.resource},
    )
    def checks(context: dg.AssetCheckExecutionContext):  # type: ignore[no-untyped-def]
        with working_on(context.op_execution_context, names) as resource:
            project = resource.load()
            if audit.key in context.selected_asset_check_keys:
                yield _audited(project, context.run.tags.get(PARTITION_TAG), audit.name)
            if missed.key in context.selected_asset_check_keys:
                found = look_for_missed_nights(project, names, context.log.warning)
                yield dg.AssetCheckResult(
                    check_name=found.check_name,
                    passed=found.passed,
                    description=found.description,
                    severity=found.severity,
                )

    return checks


def _audited(project: Project, partition: str | None, name: str) -> dg.AssetCheckResult:
    """Executed alone, a check has no partition, and takes the latest night."""
    # Every run loads these definitions, and few of them audit.
    from bench_pipeline.bundles.audit import audit_of
    from bench_pipeline.night.commands.bundling import night_bundles

    try:
        bundle = night_bundles(project, date_of(partition) if partition else None, None).public
    except BenchError as error:
        return dg.AssetCheckResult(check_name=name, passed=False, description=str(error))
    audit = audit_of(bundle)
    return dg.AssetCheckResult(
        check_name=name,
        passed=audit.passed,
        description="\n".join(audit.failures[:5]) or None,
        metadata={"night": str(bundle.manifest.run_date), "figures": audit.n_figures},
    )


def look_for_missed_nights(
    project: Project, names: Names, warn: Callable[[str], None]
) -> dg.AssetCheckEvaluation:
    """The webhook is told of each, once."""
    missed = missed_nights(project, datetime.now(UTC))
    announce_missed(project, missed, warn)
    return dg.AssetCheckEvaluation(
        asset_key=names.key("revision"),
        check_name=_NO_NIGHT_MISSED,
        passed=not missed,
        description=missed_in_words(missed) if missed else None,
        severity=dg.AssetCheckSeverity.WARN,
    )
