"""The stage that copies every table into bench.duckdb."""

from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Summary
from bench_pipeline.warehouse.database import database_path, rebuild


def run(night: Night) -> Summary:
    """Updates warehouse/bench.duckdb, which has every night's tables and the views over them."""
    tables = [{"table": name, "rows": n} for name, n in rebuild(night.warehouse).items()]
    return Summary({"path": database_path(night.warehouse), "tables": tables})
