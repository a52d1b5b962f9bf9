"""[findings]: where findings are announced."""

from bench_pipeline.config.values import Table, VariableName


class FindingSettings(Table):
    """Where [findings](findings.md), and failed or missed nights, are announced."""

    webhook_url_env: VariableName | None = None
    """The environment variable that holds a Slack or Mattermost webhook's URL."""
