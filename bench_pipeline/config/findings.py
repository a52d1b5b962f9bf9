"""[findings]: who is told the news."""

from bench_pipeline.config.values import Table, VariableName


class FindingSettings(Table):
    # Whoever has a webhook's URL can post to it, so the setting only names a variable.
    webhook_url_env: VariableName | None = None
