"""The assets that end a night: scores, ranks, the site and the database."""

from typing import Any

import dagster as dg

from bench_pipeline.evidence.night import bind_night
from bench_pipeline.orchestration.partitions import Partitions, date_of
from bench_pipeline.orchestration.resources import Materialized, ProjectResource, Reporter, table
from bench_pipeline.publishing import figures
from bench_pipeline.publishing.site import write_site
from bench_pipeline.scoring.leaderboard import rank_night
from bench_pipeline.scoring.scoreboard import score_night
from bench_pipeline.warehouse.database import database_path, rebuild
from bench_pipeline.warehouse.store import Row


def result_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    @dg.asset(
        partitions_def=partitions.by_date,
        deps=["verdicts"],
        group_name="results",
        kinds={"parquet"},
        check_specs=[
            dg.AssetCheckSpec(
                "every_entry_is_complete",
                asset="scoreboard",
                description="An incomplete entry is listed, and unranked below min_coverage.",
            )
        ],
    )
    def scoreboard(context: dg.AssetExecutionContext, project: ProjectResource) -> Materialized:
        """One row is an entry on a suite: its rates and their intervals, usage and cost."""
        with project.open() as opened:
            rows = score_night(opened, date_of(context.partition_key))
        lacking = [
            f"{row['entry']} is {row['status']} on {row['suite']}: {row['status_reason']}"
            for row in rows
            if row["status"] != "complete"
        ]
        check = dg.AssetCheckResult(
            passed=not lacking, description="\n".join(lacking), severity=dg.AssetCheckSeverity.WARN
        )
        metadata: dict[str, Any] = {
            "scores": table([_score(row) for row in rows]),
            "rows": len(rows),
        }
        return dg.MaterializeResult(metadata=metadata, check_results=[check])

    @dg.asset(
        partitions_def=partitions.by_date,
        deps=[scoreboard],
        group_name="results",
        kinds={"parquet"},
    )
    def leaderboard(context: dg.AssetExecutionContext, project: ProjectResource) -> Materialized:
        """One row is an entry in a window, with the ranks that paired tests leave open to it."""
        with project.open() as opened:
            rows = rank_night(opened, date_of(context.partition_key))
        return dg.MaterializeResult(metadata={"ranks": table([_standing(row) for row in rows])})

    @dg.asset(
        partitions_def=partitions.by_date,
        deps=[leaderboard],
        group_name="results",
        kinds={"parquet"},
    )
    def registrations(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """One row is an entry: registered, withdrawn or exploratory. Opens retired problems."""
        with project.open() as opened:
            standing = bind_night(opened, date_of(context.partition_key))
        if standing.departures:
            reporter.warn(f"the night is not as registered: {'; '.join(standing.departures)}.")
        shown = ("suite", "entry", "status", "is_late", "n_variants")
        rows = [{name: row.get(name) for name in shown} for row in standing.entries]
        return dg.MaterializeResult(metadata={"entries": table(rows)})

    @dg.asset(
        partitions_def=partitions.by_date, deps=[leaderboard, registrations], group_name="results"
    )
    def site(context: dg.AssetExecutionContext, project: ProjectResource) -> Materialized:
        """The night's static site, with its JSON, CSV, badges and Markdown summary."""
        with project.open() as opened:
            page = write_site(opened, date_of(context.partition_key))
        return dg.MaterializeResult(metadata={"page": dg.MetadataValue.path(page)})

    @dg.asset(
        deps=[leaderboard, registrations, "findings", "router"],
        group_name="results",
        kinds={"duckdb"},
    )
    def bench_duckdb(project: ProjectResource) -> Materialized:
        """warehouse/bench.duckdb: every table of every night, rebuilt from the Parquet files."""
        with project.open() as opened:
            counts = rebuild(opened.warehouse)
        return dg.MaterializeResult(
            metadata={
                "path": dg.MetadataValue.path(database_path(opened.warehouse)),
                "tables": table([{"table": name, "rows": n} for name, n in counts.items()]),
            }
        )

    return [scoreboard, leaderboard, registrations, site, bench_duckdb]


def _score(row: Row) -> Row:
    return {
        "Suite": row["suite"],
        "Entry": row["entry"],
        "Passed": figures.passed(row),
        "pass@1": figures.percent(row["pass_at_1"]),
        "Coverage": figures.percent(row["coverage"]),
        "Tokens out": figures.whole(row.get("output_tokens")),
        "Cost": figures.dollars(row.get("cost_usd")),
    }


def _standing(row: Row) -> Row:
    return {
        "Suite": row["suite"],
        "Rank": row.get("unranked_reason") or figures.ranks(row),
        "Entry": row["entry"],
        "pass@1": figures.percent(row["pass_at_1"]),
        "95% interval": figures.interval(row),
    }
