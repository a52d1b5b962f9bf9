"""[findings]: who is told the news."""

from bench_pipeline.config.values import Table, VariableName


class FindingSettings(Table):
    """Who is told of [findings](findings.md) and failed nights."""

    webhook_url_env: VariableName | None = None
    """The name of the variable that holds a webhook's URL, which is a secret."""
