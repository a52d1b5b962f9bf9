"""The asset that refreshes the routing policy."""

import dagster as dg

from bench_pipeline.orchestration.partitions import Partitions


def router_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    return []
