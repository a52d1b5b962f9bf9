"""[router]: the constraints and weights of the nightly routing policy."""

from bench_pipeline.config.values import Table


class RouterSettings(Table):
    pass
