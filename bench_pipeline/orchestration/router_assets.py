"""The asset that refreshes the routing policy."""

from typing import Any

import dagster as dg

from bench_pipeline.evidence.night import standing_of
from bench_pipeline.orchestration.partitions import Partitions, date_of
from bench_pipeline.orchestration.resources import Materialized, ProjectResource, Reporter, table
from bench_pipeline.publishing import figures
from bench_pipeline.publishing.public_board import public_board
from bench_pipeline.publishing.router_page import shown_on, write_router_page
from bench_pipeline.routing.evaluation import verdict_on
from bench_pipeline.routing.nightly import refresh_night
from bench_pipeline.routing.stored_answers import Listener
from bench_pipeline.warehouse.store import Row


def router_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    @dg.asset(
        partitions_def=partitions.by_date,
        deps=["leaderboard", "site"],
        group_name="results",
        kinds={"parquet"},
    )
    def router(
        context: dg.AssetExecutionContext,
        project: ProjectResource,
        reporter: dg.ResourceParam[Reporter],
    ) -> Materialized:
        """The night's routing policies. One row is a policy or a baseline, cross-validated."""
        day = date_of(context.partition_key)
        with project.open() as opened:
            board = public_board(opened, standing_of(opened, day))
            listener = Listener(reporter.progress, reporter.warn)
            found = refresh_night(opened, day, shown_on(board), listener)
            page = write_router_page(opened, day, board, found)
        rows = [row for each in found.values() for row in each.policies if row["kind"] != "mix"]
        metadata: dict[str, Any] = {"policies": table([*map(_policy, rows)])}
        if page:
            metadata["page"] = dg.MetadataValue.path(page)
        return dg.MaterializeResult(metadata=metadata)

    return [router]


def _policy(row: Row) -> Row:
    return {
        "Suite": row["suite"],
        "Policy": row["name"],
        "pass@1": figures.percent(row["pass_at_1"]),
        "95% interval": figures.interval(row),
        "One pass": figures.dollars(row["cost_usd"]),
        "Result": verdict_on(row) if row["baseline"] else "",
    }
