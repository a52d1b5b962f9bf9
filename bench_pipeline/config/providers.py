"""[provider.NAME] and [budget]: how fast models are asked, and what a night may cost."""

from typing import Annotated, Literal, NamedTuple, get_args

from pydantic import BeforeValidator, Field

from bench_pipeline.config.values import Table, one_of

_Name = Literal[
    "openai",
    "anthropic",
    "google",
    "openrouter",
    "azure",
    "bedrock",
    "vertex",
    "ollama",
    "openai-compatible",
]
ProviderName = Annotated[_Name, BeforeValidator(one_of("provider", get_args(_Name)))]


class Service(NamedTuple):
    url: str
    key_variable: str | None
    # Its client library adds this to the URL, which users often type with it.
    version_path: str = ""


SERVICES = {
    "openai": Service("https://api.openai.com/v1", "OPENAI_API_KEY"),
    "anthropic": Service("https://api.anthropic.com", "ANTHROPIC_API_KEY", "/v1"),
    "google": Service("https://generativelanguage.googleapis.com", "GEMINI_API_KEY", "/v1beta"),
    "openrouter": Service("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "ollama": Service("http://127.0.0.1:11434/v1", None),
}
# A cloud has an address for each region or customer, under these domains.
CLOUDS = {
    "azure": (".azure.com", ".azure.us"),
    "bedrock": (".amazonaws.com", ".api.aws"),
    "vertex": (".googleapis.com",),
}


def usual_url(provider: str | None, region: str | None) -> str | None:
    if provider == "bedrock":
        return f"https://bedrock-runtime.{region}.amazonaws.com"
    if provider == "vertex":
        if region in ("us", "eu"):
            return f"https://aiplatform.{region}.rep.googleapis.com"
        prefix = "" if region in (None, "global") else f"{region}-"
        return f"https://{prefix}aiplatform.googleapis.com"
    return SERVICES[provider].url if provider in SERVICES else None


class ProviderLimits(Table):
    """Rate limits, shared by all of the project's entries and runs that use the same URL."""

    concurrency: int | None = Field(None, ge=1, le=1024)
    """The most requests in flight at once."""
    requests_per_minute: float | None = Field(None, gt=0)
    """The most requests in a minute. They are spaced evenly."""
    tokens_per_minute: float | None = Field(None, gt=0)
    """The most tokens in a minute. A request counts as its prompt's estimated tokens plus
    `max_tokens`."""
    timeout_s: float | None = Field(None, gt=0, le=86400)
    """The seconds allowed for one whole reply. The default is 600, or a tenth of `max_tokens` if
    that is more."""


class Budget(Table):
    """What a night may [cost](money.md)."""

    night_usd: float | None = Field(None, ge=0)
    """The most that all entries together may spend on one night."""


class OwnPrices(Table):
    """An entry's own prices, in place of the price table's."""

    input_usd_per_mtok: float = Field(ge=0)
    """US dollars for a million input tokens."""
    output_usd_per_mtok: float = Field(ge=0)
    """US dollars for a million output tokens."""
    cached_input_usd_per_mtok: float | None = Field(None, ge=0)
    """The same for tokens read from a cache. The default is the input price."""
    cache_write_usd_per_mtok: float | None = Field(None, ge=0)
    """The same for tokens written to a cache. The default is the input price."""
