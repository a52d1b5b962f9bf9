"""The assets that are one entry's work: its answers and their verdicts."""

from collections import Counter
from typing import Any

import dagster as dg

from bench_pipeline.errors import counted
from bench_pipeline.evidence.submissions import require_admitted
from bench_pipeline.generation.nightly import failure_noted
from bench_pipeline.orchestration.partitions import Partitions, date_of, entry_of
from bench_pipeline.orchestration.resources import Materialized, ProjectResource, Reporter, table
from bench_pipeline.routing.entry import answer_night
from bench_pipeline.routing.stored_answers import Listener
from bench_pipeline.verification.nightly import grade_entry


def entry_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    @dg.asset(
        partitions_def=partitions.by_date_and_entry,
        deps=["controls"],
        group_name="entries",
        kinds={"parquet"},
        check_specs=[
            dg.AssetCheckSpec(
                "model_answered",
                asset="generations",
                description="A live model gave every answer asked of it. What it gave is graded.",
            )
        ],
    )
    def generations(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """One row is an entry's answer to a problem. A model is asked only for what is new."""
        day, name = date_of(context.partition_key), entry_of(context.partition_key)
        with project.open() as opened, failure_noted(opened, day, name, "generations"):
            require_admitted(opened, opened.entry(name))
            listener = Listener(reporter.progress, reporter.warn)
            generated = answer_night(opened, day, opened.entry(name), listener)
        for warning in generated.warnings:
            reporter.warn(warning)
        metadata: dict[str, Any] = {
            "answers": len(generated.rows),
            "new replies": generated.n_new,
            "calls": generated.n_calls,
            "notices": table(generated.notices),
        }
        for column in ("input_tokens", "output_tokens", "cost_usd"):
            if None not in (values := [row[column] for row in generated.rows]):
                metadata[column] = sum(values)
        check = dg.AssetCheckResult(passed=not generated.fault, description=generated.fault)
        return dg.MaterializeResult(metadata=metadata, check_results=[check])

    @dg.asset(
        partitions_def=partitions.by_date_and_entry,
        deps=[generations, "controls"],
        group_name="entries",
        kinds={"parquet"},
        check_specs=[
            dg.AssetCheckSpec(
                "no_infra_errors",
                asset="verdicts",
                description="Every answer got a verdict. Running again retries only the others.",
            )
        ],
    )
    def verdicts(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """One row is an answer, graded in a sandbox that holds neither tests nor references."""
        day, name = date_of(context.partition_key), entry_of(context.partition_key)
        with project.open() as opened, failure_noted(opened, day, name, "verdicts"):
            rows, n_graded, classes, warnings = grade_entry(
                opened, day, opened.entry(name), reporter.progress
            )
        for warning in warnings:
            reporter.warn(warning)
        outcomes = Counter(row["outcome"] for row in rows)
        metadata: dict[str, Any] = {
            "outcomes": table(
                [{"outcome": each, "answers": n} for each, n in outcomes.most_common()]
            ),
            "answers": len(rows),
            "passed": outcomes["pass"],
            "flagged": sum(bool(row["flags"]) for row in rows),
            "compile errors": table(classes),
            "programs run": n_graded,
        }
        faults = [row["detail"] for row in rows if row["passed"] is None]
        fault = f"{counted(len(faults), 'answer')} not graded: {faults[0]}" if faults else None
        check = dg.AssetCheckResult(passed=not faults, description=fault)
        return dg.MaterializeResult(metadata=metadata, check_results=[check])

    return [generations, verdicts]
