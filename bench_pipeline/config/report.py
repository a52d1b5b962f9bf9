"""[report]: the manuscript."""

from bench_pipeline.config.values import Table


class ReportSettings(Table):
    pass
