"""[[entry]]: a model, its harness and its settings."""

from functools import cached_property
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from bench_pipeline.config.agents import Agent
from bench_pipeline.config.conditions import Conditions
from bench_pipeline.config.providers import SERVICES, OwnPrices, ProviderName
from bench_pipeline.config.values import Day, FilePath, Id, Table, Url, VariableName, one_of
from bench_pipeline.files import KeyFault

Harness = Literal["direct", "repair", "command"]
EditFormat = Literal["whole", "search-replace", "unified-diff"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh"]
Confidence = Literal["stated", "logprobs"]
Refresh = Literal["never", "nightly", "weekly"]

_FOR_A_PROVIDER = (
    *("base_url", "api_key_env", "temperature", "top_p", "max_tokens", "seed"),
    *("reasoning_effort", "extra_body", "repair_turns", "edit_format", "confidence"),
)
_FOR_A_LIVE_ENTRY = (
    *("harness", "repair_turns", "edit_format", "prompt_template", "context", "confidence"),
    *("reasoning_effort", "refresh", "budget_usd", "prices", "suites"),
)
# These decide what is asked and what it can cost, so they have one source.
_NOT_EXTRA = (
    *("model", "models", "messages", "n", "best_of", "stream"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict"),
)


def _choice(noun: str, kind: object) -> BeforeValidator:
    return BeforeValidator(one_of(noun, get_args(kind)))


class Entry(Table):
    id: Id
    model: str = Field(min_length=1)
    training_cutoff: Day | None = None
    note: str | None = None
    base: Id | None = None
    conflict_of_interest: str | None = None
    submitted_by: str | None = None
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()

    answers: dict[str, FilePath] | None = Field(None, min_length=1)

    provider: ProviderName | None = None
    base_url: Url | None = None
    api_key_env: VariableName | None = None
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int = Field(4096, ge=1)
    seed: int | None = None
    reasoning_effort: Annotated[Effort, _choice("reasoning effort", Effort)] | None = None
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)

    harness: Annotated[Harness, _choice("harness", Harness)] = "direct"
    repair_turns: int = Field(1, ge=1, le=10)
    edit_format: Annotated[EditFormat, _choice("edit format", EditFormat)] = "whole"
    agent: Agent | None = None

    prompt_template: FilePath | None = None
    context: tuple[FilePath, ...] = ()
    confidence: Annotated[Confidence, _choice("kind of confidence", Confidence)] | None = None

    suites: tuple[str, ...] | None = Field(None, min_length=1)
    samples: int = Field(1, ge=1, le=1000)
    concurrency: int = Field(4, ge=1, le=1024)
    refresh: Annotated[Refresh, _choice("refresh", Refresh)] = "never"
    budget_usd: float | None = Field(None, ge=0)
    prices: OwnPrices | None = None

    @property
    def is_recorded(self) -> bool:
        return self.answers is not None

    @property
    def most_turns(self) -> int:
        return 1 + self.repair_turns if self.harness == "repair" else 1

    @property
    def url(self) -> str:
        """The provider's address, as its client library takes it."""
        if not (service := SERVICES.get(str(self.provider))):
            return str(self.base_url)
        url = (self.base_url or service.url).removesuffix(service.version_path)
        return f"{url}/v1" if self.provider == "ollama" and not urlsplit(url).path else url

    @property
    def key_variable(self) -> str | None:
        """A provider's usual variable is never sent to another address unless it is named."""
        service = SERVICES.get(str(self.provider))
        is_usual = service and self.url == service.url
        return self.api_key_env or (service.key_variable if service and is_usual else None)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions.read(self.prompt_template, self.context)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.harness == "command" and not self.agent:
            fix = 'Add [entry.agent] below the entry, with command = ["PROGRAM", "{{prompt}}"].'
            raise KeyFault(f"entry {self.id!r} names no program. {fix}", "harness")
        if [self.answers, self.provider, self.agent].count(None) != 2:
            raise KeyFault(
                f"entry {self.id!r} needs either `answers` (a recorded file), `provider` "
                "(a live model) or [entry.agent] (a program), and only one."
            )
        if self.agent and self.harness != "command":
            raise KeyFault(f'entry {self.id!r} has an agent. Add harness = "command".', "harness")
        if self.provider == "openai-compatible" and not self.base_url:
            fix = 'Add base_url = "http://127.0.0.1:8080/v1" or the like.'
            raise KeyFault(f"entry {self.id!r} names no server. {fix}", "provider")
        return self

    @model_validator(mode="after")
    def _drops_no_setting(self) -> Self:
        if self.is_recorded:
            self._refuse(("samples",), "recorded answers have as many samples as their file.")
            self._refuse(_FOR_A_LIVE_ENTRY, "`{}` does nothing for recorded answers.")
        if self.agent:
            self._refuse(_FOR_A_PROVIDER, "`{}` does not reach an agent; its command must set it.")
        if self.harness != "repair" and "repair_turns" in self.model_fields_set:
            raise KeyFault('repair turns need harness = "repair". Add that.', "repair_turns")
        for name in _NOT_EXTRA:
            if name in self.extra_body:
                message = f"{name!r} is set by the entry's own keys. Remove it from `extra_body`."
                raise KeyFault(message, "extra_body")
        if self.provider != "anthropic" and self.url.startswith(f"{SERVICES['anthropic'].url}/"):
            fix = 'Use provider = "anthropic".'
            raise KeyFault(f"this endpoint ignores settings without a word. {fix}", "base_url")
        return self

    def _refuse(self, names: tuple[str, ...], reason: str) -> None:
        for name in names:
            if name in self.model_fields_set:
                raise KeyFault(f"{reason.format(name)} Remove it.", name)
