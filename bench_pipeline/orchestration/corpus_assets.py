"""The assets that begin a night: the snapshot and its controls."""

from typing import Any

import dagster as dg

from bench_pipeline.corpus.formats import upstream_hash
from bench_pipeline.corpus.rotation import upkeep_warnings
from bench_pipeline.corpus.snapshots import take_snapshot
from bench_pipeline.errors import BenchError
from bench_pipeline.orchestration.partitions import Partitions, date_of
from bench_pipeline.orchestration.resources import Materialized, ProjectResource, Reporter, table
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.verification.nightly import control_night, controlled_suites


def corpus_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    @dg.asset(partitions_def=partitions.by_date, group_name="corpus", kinds={"parquet"})
    def corpus_snapshot(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """Every suite as it was that night. One row of `problems` is a problem, by its digest."""
        day = date_of(context.partition_key)
        with project.open() as opened:
            corpora = [opened.corpus(suite) for suite in opened.config.suites]
            suites = {corpus.suite.id: corpus.chosen() for corpus in corpora}
            hashes = {
                each.id: upstream_hash(each, suites[each.id]) for each in opened.config.suites
            }
            summaries = take_snapshot(opened.warehouse, day, suites, hashes, reporter.warn)
        for warning in upkeep_warnings(corpora, day):
            reporter.warn(warning)
        n_problems = sum(summary["n_problems"] for summary in summaries)
        return dg.MaterializeResult(metadata={"suites": table(summaries), "problems": n_problems})

    @dg.asset(
        partitions_def=partitions.by_date,
        deps=[corpus_snapshot],
        group_name="corpus",
        kinds={"parquet"},
        check_specs=[
            dg.AssetCheckSpec(
                "enough_problems_pass_controls",
                asset="controls",
                description="Too many failed controls mean a broken toolchain, and stop the night.",
                blocking=True,
            )
        ],
    )
    def controls(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """One row is a problem: its reference must pass, and known-wrong answers must fail."""
        day = date_of(context.partition_key)
        with project.open() as opened:
            rows, n_graded = control_night(opened, day, reporter.progress)
            try:
                controlled_suites(opened, day)
                check = dg.AssetCheckResult(passed=True)
            except BenchError as error:
                check = dg.AssetCheckResult(passed=False, description=str(error))
        withheld = [
            {name: row[name] for name in ("suite", "problem_id", "reason")}
            for row in rows
            if row["status"] == "withheld"
        ]
        for row in withheld if check.passed else ():
            reporter.warn(f"{row['problem_id']} is withheld from every entry: {row['reason']}")
        metadata: dict[str, Any] = {
            "problems scored": sum(row["is_scored"] for row in rows),
            "withheld": table(withheld),
            "programs run": n_graded,
            "platform": "; ".join(sorted({str(Platform.of(row)) for row in rows})),
        }
        return dg.MaterializeResult(metadata=metadata, check_results=[check])

    return [corpus_snapshot, controls]
