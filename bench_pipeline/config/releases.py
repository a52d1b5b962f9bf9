"""[publish]: where releases go."""

from bench_pipeline.config.values import Table


class PublishSettings(Table):
    pass
