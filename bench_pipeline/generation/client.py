"""One request to an OpenAI-compatible server."""

import os
import time
from typing import Any, cast

import httpx2
from pydantic_ai import exceptions
from pydantic_ai.direct import model_request
from pydantic_ai.messages import ModelRequest
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider
from pydantic_ai.settings import ModelSettings

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.warehouse.store import Row

_TIMEOUT_S = 600
_FINAL = (exceptions.ModelRequestRejectedError, exceptions.ModelQuotaExceededError)


class ProviderError(BenchError):
    def __init__(self, message: str, is_passing: bool, retry_after_s: float | None = None) -> None:
        super().__init__(message)
        self.is_passing = is_passing
        self.retry_after_s = retry_after_s


class Client:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        self._key = os.environ[entry.api_key_env].strip() if entry.api_key_env else None
        self._http = httpx2.AsyncClient(
            timeout=httpx2.Timeout(_TIMEOUT_S, connect=10),
            limits=httpx2.Limits(max_connections=None),
        )
        provider = OpenAICompatibleProvider(
            "openai-compatible",
            base_url=str(entry.base_url),
            api_key=self._key,
            http_client=self._http,
            # Whatever the model's name suggests, drop no setting and leave the reply as it is.
            profile=lambda name: {"thinking_tags": ("\0think", "\0/think")},
        )
        self._model = OpenAIChatModel(entry.model, provider=provider)

    async def close(self) -> None:
        await self._http.aclose()

    async def ask(self, prompt: str, sample: int) -> Row:
        started = time.monotonic()
        try:
            response = await model_request(
                self._model,
                [ModelRequest.user_text_prompt(prompt)],
                model_settings=self._settings(sample),
            )
        except (exceptions.ModelAPIError, exceptions.UnexpectedModelBehavior) as error:
            message = str(error).replace(self._key, "[key]") if self._key else str(error)
            raise ProviderError(
                f"{self._entry.base_url}: {message[:400]}",
                not isinstance(error, _FINAL),
                getattr(error, "retry_after", None),
            ) from None
        finish_reason = (response.provider_details or {}).get("finish_reason")
        if finish_reason == "error":
            raise ProviderError(f"{self._entry.base_url} failed while generating", True)
        is_measured = not response.usage.unmeasured_requests
        return {
            "text": (response.text or "").encode(errors="replace").decode(),
            "finish_reason": finish_reason,
            "served_model": response.model_name,
            "input_tokens": response.usage.input_tokens if is_measured else None,
            "output_tokens": response.usage.output_tokens if is_measured else None,
            "latency_s": round(time.monotonic() - started, 3),
        }

    def _settings(self, sample: int) -> ModelSettings:
        entry = self._entry
        settings: dict[str, Any] = {
            "max_tokens": entry.max_tokens,
            "temperature": entry.temperature,
            "top_p": entry.top_p,
            "seed": None if entry.seed is None else entry.seed + sample,
            "stop_sequences": list(entry.stop) or None,
            "extra_body": entry.extra_body or None,
            "max_retries": 0,  # attempts are ours to count
        }
        return cast(
            ModelSettings, {key: each for key, each in settings.items() if each is not None}
        )
