"""[findings]: what counts as news, and who is told."""

from bench_pipeline.config.values import Table


class FindingSettings(Table):
    pass
