"""Each provider's client and the settings that it is given."""

from typing import Any, cast

import httpx2
from pydantic_ai.models import Model
from pydantic_ai.settings import ModelSettings

from bench_pipeline.config.entries import Entry

# Left to itself, OpenRouter moves between hosts, drops what a host lacks, and lets hosts train on
# the problems.
_OPENROUTER_ROUTING: dict[str, Any] = {
    "require_parameters": True,
    "allow_fallbacks": False,
    "data_collection": "deny",
}
_TAKES_ANY_EFFORT = ("ollama", "openai-compatible")


def model_for(entry: Entry, key: str | None, http: httpx2.AsyncClient) -> Model:
    """Imports only what it needs, because each library takes about a second."""
    # Given no key or URL, the libraries would take them from variables that the entry never named.
    access: dict[str, Any] = {"base_url": entry.url, "api_key": key or "none", "http_client": http}
    if entry.provider == "anthropic":
        from pydantic_ai.models.anthropic import AnthropicModel
        from pydantic_ai.providers.anthropic import AnthropicProvider

        return AnthropicModel(entry.model, provider=AnthropicProvider(**access))
    if entry.provider == "google":
        from pydantic_ai.models.google import GoogleModel
        from pydantic_ai.providers.google import GoogleProvider

        return GoogleModel(entry.model, provider=GoogleProvider(**access))
    if entry.provider == "openrouter":
        from pydantic_ai.models.openrouter import OpenRouterModel
        from pydantic_ai.providers.openrouter import OpenRouterProvider

        return OpenRouterModel(entry.model, provider=OpenRouterProvider(**access))
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.ollama import OllamaProvider
    from pydantic_ai.providers.openai import OpenAIProvider
    from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

    if entry.provider == "openai":
        return OpenAIChatModel(entry.model, provider=OpenAIProvider(**access))
    if entry.provider == "ollama":
        return OpenAIChatModel(entry.model, provider=OllamaProvider(**access))
    # With no profile, it drops no setting, whatever the model's name suggests.
    provider = OpenAICompatibleProvider("openai-compatible", profile=lambda name: {}, **access)
    return OpenAIChatModel(entry.model, provider=provider)


def settings_for(entry: Entry, sample: int) -> ModelSettings:
    effort, extra = entry.reasoning_effort, entry.extra_body
    if entry.provider == "openrouter":
        routing = extra.get("provider")
        extra = extra | {
            "provider": _OPENROUTER_ROUTING | (routing if isinstance(routing, dict) else {})
        }
    settings: dict[str, Any] = {
        "max_tokens": entry.max_tokens,
        "temperature": entry.temperature,
        "top_p": entry.top_p,
        "seed": None if entry.seed is None else entry.seed + sample,
        "stop_sequences": list(entry.stop) if entry.stop and sends_stop(entry) else None,
        "extra_body": extra or None,
        "max_retries": 0,  # attempts are ours to count
    }
    if entry.provider in _TAKES_ANY_EFFORT:
        settings["openai_reasoning_effort"] = effort
    elif effort:
        settings["thinking"] = effort != "none" and effort
    if entry.confidence == "logprobs":
        settings["google_logprobs" if entry.provider == "google" else "openai_logprobs"] = True
    return cast(ModelSettings, {key: each for key, each in settings.items() if each is not None})


def sends_stop(entry: Entry) -> bool:
    """Some of OpenAI's models refuse it. An answer is cut at its stop strings in any case."""
    return entry.provider != "openai"


def free_request(entry: Entry, key: str | None) -> tuple[str, dict[str, str]]:
    """The URL and headers of a GET that needs the key and calls no model."""
    if entry.provider == "anthropic":
        return f"{entry.url}/v1/models", {"x-api-key": key or "", "anthropic-version": "2023-06-01"}
    if entry.provider == "google":
        return f"{entry.url}/v1beta/models", {"x-goog-api-key": key or ""}
    path = "key" if entry.provider == "openrouter" else "models"  # its list of models is public
    return f"{entry.url}/{path}", {"Authorization": f"Bearer {key}"} if key else {}
