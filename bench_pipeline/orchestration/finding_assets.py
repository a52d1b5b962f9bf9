"""The asset that looks for news."""

import dagster as dg

from bench_pipeline.orchestration.partitions import Partitions


def finding_assets(partitions: Partitions) -> list[dg.AssetsDefinition]:
    return []
