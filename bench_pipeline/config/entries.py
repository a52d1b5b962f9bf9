"""[[entry]]: a model, its harness and its settings."""

from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self, get_args
from urllib.parse import urlsplit

from pydantic import BeforeValidator, Field, JsonValue, ValidationInfo, model_validator

from bench_pipeline.config.agents import Agent
from bench_pipeline.config.conditions import Conditions
from bench_pipeline.config.presets import PRESETS, Recipe, Target
from bench_pipeline.config.providers import CLOUDS, SERVICES, OwnPrices, ProviderName, usual_url
from bench_pipeline.config.router import Routing
from bench_pipeline.config.suites import Suite
from bench_pipeline.config.sweeps import Checkpoint
from bench_pipeline.config.token_caps import default_cap
from bench_pipeline.config.values import Day, FilePath, Id, Table, Url, VariableName, one_of
from bench_pipeline.errors import suggestion
from bench_pipeline.files import KeyFault

Api = Literal["chat", "responses", "completions"]
Harness = Literal["direct", "repair", "command"]
EditFormat = Literal["whole", "search-replace", "unified-diff"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh"]
Confidence = Literal["stated", "logprobs"]
Refresh = Literal["never", "nightly", "weekly"]
_HeaderName = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]+$")]

_FOR_A_SERVER = ("base_url", "api_key_env")
_FOR_A_PROVIDER = (
    *("api", "region", "headers_env", "system_prompt", "batch"),
    *("temperature", "top_p", "max_tokens", "seed"),
    *("reasoning_effort", "extra_body", "repair_turns", "edit_format", "confidence"),
)
_FOR_A_LIVE_ENTRY = (
    *("harness", "repair_turns", "edit_format", "prompt_template", "context", "confidence"),
    *("reasoning_effort", "refresh", "budget_usd", "prices", "suites"),
    *("api", "region", "headers_env", "batch"),
)
_FOR_A_CHAT = ("system_prompt", "reasoning_effort", "edit_format", "repair_turns", "batch")
# The providers with which a setting can be used.
_ONLY_WITH = {
    "api": ("openai", "azure", "ollama", "openai-compatible"),
    "region": ("bedrock", "vertex"),
    "batch": ("openai", "anthropic"),
}
_FOR_A_ROUTER = (
    *("id", "model", "training_cutoff", "note", "base", "conflict_of_interest", "submitted_by"),
    *("router", "suites", "samples", "sweep"),
)
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
# These decide what is asked and what it can cost, so they have one source.
_NOT_EXTRA = (
    *("model", "models", "messages", "n", "best_of", "stream", "prompt", "input"),
    *("max_tokens", "max_completion_tokens", "max_output_tokens", "n_predict"),
)


def _choice(noun: str, kind: object) -> BeforeValidator:
    return BeforeValidator(one_of(noun, get_args(kind)))


class Entry(Table):
    """A model, its harness and its settings: [one row of the leaderboard](models.md)."""

    id: Id
    """The entry's name in every table: lower-case letters, digits, `.`, `_` and `-`."""
    model: str = Field(min_length=1)
    """The model's name, as its provider spells it. A router needs none."""
    training_cutoff: Day | None = None
    """The last date in the model's training data. Without it, contamination is unknown."""
    note: str | None = None
    """Text to show on the entry's page."""
    base: Id | None = None
    """The id of the entry that this model was fine-tuned from."""
    sweep: dict[str, tuple[str]] | None = None
    """A list of values for one setting or placeholder, such as `{ step = [100, 200] }`. The table
    then expands to [one entry for each value](comparing.md)."""
    conflict_of_interest: str | None = None
    """A disclosure to show on the leaderboard, such as that you trained the model."""
    submitted_by: str | None = None
    """The outside party that submitted the entry."""
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()
    """Strings at which a reply is cut. For a base model, they replace the language's own."""
    local: bool | None = None
    """Whether the model runs on your own hardware; by default, whether its address is this machine.
    Set `true` for a server of yours elsewhere, so that the router counts it as local and its
    weights are checked. Set `false` for a tunnel to a hosted model."""

    answers: dict[str, FilePath] | None = Field(None, min_length=1)
    """For a recorded entry, the [file of answers](grading.md) for each suite's id."""

    provider: ProviderName | None = None
    """For a live model: `openai`, `anthropic`, `google`, `openrouter`, `azure`, `bedrock`,
    `vertex`, `ollama` or `openai-compatible`."""
    base_url: Url | None = None
    """The server's URL, if it is not the provider's own. For `azure`, it is
    `https://RESOURCE.openai.azure.com`, and `model` is the deployment."""
    region: str | None = Field(None, pattern=r"^[a-z0-9-]{1,40}$")
    """The cloud region. `bedrock` requires it, and for `vertex` the default is `global`."""
    api: Annotated[Api, _choice("API", Api)] = "chat"
    """Which OpenAI-style API to call: `chat`, `responses` (sent with `store = false`), or
    `completions` for a base model. A base model continues the function's signature, with the
    statement as a comment, until the function ends. Ollama applies the model's template even then,
    so that template must be the bare prompt."""
    api_key_env: VariableName | None = None
    """The name of the environment variable that holds the key. The provider's usual key is never
    sent to another `base_url` unless you name it here."""
    headers_env: dict[_HeaderName, VariableName] = Field(default_factory=dict)
    """Extra HTTP headers, each with the name of the variable that holds its value, such as `{
    OpenAI-Organization = "OPENAI_ORG_ID" }`. No other header comes from the environment."""
    batch: bool = False
    """Use the batch API of OpenAI or Anthropic, at half the price. Each turn is one batch, which
    can take a day. The first sample is sent directly, at full price. If you stop the run, the next
    one collects the batch. Batched answers have no latency."""
    system_prompt: str | None = Field(None, min_length=1)
    """Text that is sent before each problem. It is published with the results."""
    temperature: float | None = Field(None, ge=0, le=2)
    """The sampling temperature. If it is unset, the server's default applies."""
    top_p: float | None = Field(None, gt=0, le=1)
    """The nucleus sampling threshold. If it is unset, the server's default applies."""
    max_tokens: int | None = Field(None, ge=1)
    """The cap on a reply, reasoning included. The default is 32,000 for a reasoning model (one with
    a `reasoning_effort`, a current model of OpenAI, Anthropic or Google, or a known family such as
    Qwen3), 1,024 for a base model, and otherwise 4,096."""
    seed: int | None = None
    """Sample `n` is sent `seed + n`. Providers do not guarantee the same reply."""
    reasoning_effort: Annotated[Effort, _choice("reasoning effort", Effort)] | None = None
    """`none`, `minimal`, `low`, `medium`, `high` or `xhigh`."""
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    """Extra fields for each request, such as `{ cache_prompt = false }`. Bedrock gets them as
    `additionalModelRequestFields`, and Google and Vertex take none."""

    harness: Annotated[Harness, _choice("harness", Harness)] = "direct"
    """`direct` sends one request, `repair` adds turns that show the model its failure, and
    `command` runs an [agent](agents.md)."""
    repair_turns: int = Field(1, ge=1, le=10)
    """With `repair`, the most turns after the first. The last reply that held a program is graded,
    and tokens, cost and latency are summed over the turns."""
    edit_format: Annotated[EditFormat, _choice("edit format", EditFormat)] = "whole"
    """How the model changes existing code, in a repair turn or starter code: `whole` (the whole
    file), `search-replace` (each search must match whole lines, once) or `unified-diff` (line
    numbers only break ties). Trailing spaces and line endings are ignored, and a reply's edits
    apply all or not at all."""
    agent: Agent | None = None
    router: Routing | None = None

    prompt_template: FilePath | None = None
    """A file that lays out the prompt. It must use `{{task}}` (the default prompt) or
    `{{statement}}`, and `{{context}}` if there is any. It may use `{{signature}}`, `{{examples}}`
    and `{{language}}`. Starter code and the reply format follow it."""
    context: tuple[FilePath, ...] = ()
    """Files to put before each problem, in order, such as a language's manual. Editing one changes
    the entry's digest, and renaming one does not."""
    confidence: Annotated[Confidence, _choice("kind of confidence", Confidence)] | None = None
    """How to get the model's confidence. `stated` asks it to end with a line like `Confidence:
    80%`. `logprobs` takes the geometric mean of the tokens' probabilities, which orders answers but
    is not calibrated."""

    suites: tuple[str, ...] | None = Field(None, min_length=1)
    """The ids of the suites that a live entry answers. The default is all of them."""
    samples: int = Field(1, ge=1, le=1000)
    """The number of answers to each problem, one request each."""
    concurrency: int = Field(4, ge=1, le=1024)
    """The most samples in progress at once. If it is unset, the provider's applies."""
    refresh: Annotated[Refresh, _choice("refresh", Refresh)] = "never"
    """How often answers are regenerated: `never`, `nightly`, or `weekly` (each ISO week)."""
    budget_usd: float | None = Field(None, ge=0)
    """The most that this entry may spend on one night."""
    prices: OwnPrices | None = None

    _members: tuple["Entry", ...] = ()
    _suites: tuple[Suite, ...] = ()

    @property
    def members(self) -> tuple["Entry", ...]:
        """The entries that a router chooses among."""
        return self._members

    @property
    def checkpoint(self) -> Checkpoint | None:
        """Where it stands in a sweep, if it comes of one."""
        if not self.sweep:
            return None
        ((swept, (label,)),) = self.sweep.items()
        return Checkpoint(self.id.removesuffix(f"-{label}"), swept, label, self.base)

    @property
    def table_id(self) -> str:
        """The id that bench.toml has for it, which the checkpoints of a sweep share."""
        return self.checkpoint.sweep if self.checkpoint else self.id

    @property
    def example_files(self) -> dict[str, Path]:
        """What a router checks answers against, by suite."""
        return {suite.id: suite.examples for suite in self._suites if suite.examples}

    @property
    def is_local(self) -> bool:
        """Unless the entry says so, only a model that this machine serves."""
        if self.local is not None or not self.provider:
            return bool(self.local)
        # Ollama hands these on to its own servers.
        is_relayed = self.provider == "ollama" and self.model.endswith((":cloud", "-cloud"))
        return urlsplit(self.url).hostname in _THIS_MACHINE and not is_relayed

    @property
    def is_recorded(self) -> bool:
        return self.answers is not None

    @property
    def most_turns(self) -> int:
        return 1 + self.repair_turns if self.harness == "repair" else 1

    @property
    def token_cap(self) -> int:
        is_base = self.api == "completions"
        return self.max_tokens or default_cap(
            self.provider, self.model, self.reasoning_effort, is_base
        )

    @property
    def recipe(self) -> Recipe | None:
        if not (self.agent and self.agent.preset):
            return None
        target = Target(self.model, self.base_url, self.agent.max_cost_usd is not None)
        return PRESETS[self.agent.preset](target)

    @property
    def program(self) -> Agent:
        """Its agent as it is run."""
        assert self.agent
        if not (recipe := self.recipe):
            return self.agent
        return self.agent.following(recipe, self.url if recipe.provider else None)

    @property
    def _service(self) -> str | None:
        return self.recipe.provider if self.recipe else self.provider

    @property
    def url(self) -> str:
        """The provider's address, as its client library takes it."""
        url = str(self.base_url or usual_url(self._service, self.region))
        if service := SERVICES.get(str(self._service)):
            url = url.removesuffix(service.version_path)
        path = {"ollama": "/v1", "azure": "/openai/v1"}.get(str(self.provider), "")
        return url if urlsplit(url).path else url + path

    @property
    def is_at_its_provider(self) -> bool:
        """A provider's usual credentials are never sent to another address."""
        if domains := CLOUDS.get(str(self.provider)):
            return str(urlsplit(self.url).hostname).endswith(domains)
        return self.url == usual_url(self._service, None)

    @property
    def key_variable(self) -> str | None:
        service = SERVICES.get(str(self._service))
        usual = service.key_variable if service else None
        usual = "AZURE_OPENAI_API_KEY" if self.provider == "azure" else usual
        return self.api_key_env or (usual if self.is_at_its_provider else None)

    @cached_property
    def conditions(self) -> Conditions:
        return Conditions.read(self.prompt_template, self.context)

    @model_validator(mode="before")
    @classmethod
    def _with_what_is_implied(cls, keys: object) -> object:
        if not isinstance(keys, dict):
            return keys
        implied = {"router": {"model": "router"}, "agent": {"harness": "command"}}
        return next((implied[name] | keys for name in implied if name in keys), keys)

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if self.harness == "command" and not self.agent:
            fix = "Add [entry.agent] below the entry, with a `preset` or a `command`."
            raise KeyFault(f"entry {self.id!r} names no program. {fix}", "harness")
        if [self.answers, self.provider, self.agent, self.router].count(None) != 3:
            raise KeyFault(
                f"entry {self.id!r} needs either `answers` (a recorded file), `provider` "
                "(a live model), [entry.agent] (a program) or [entry.router], and only one."
            )
        if self.agent and self.harness != "command":
            raise KeyFault(f'entry {self.id!r} has an agent. Use harness = "command".', "harness")
        return self

    @model_validator(mode="after")
    def _has_an_address(self) -> Self:
        examples = {
            "openai-compatible": "http://127.0.0.1:8080/v1",
            "azure": "https://RESOURCE.openai.azure.com",
        }
        if self.provider in examples and not self.base_url:
            fix = f'Add base_url = "{examples[self.provider]}" or the like.'
            raise KeyFault(f"entry {self.id!r} names no server. {fix}", "provider")
        if self.provider == "bedrock" and not self.region:
            fix = 'Add region = "us-east-1" or the like.'
            raise KeyFault(f"entry {self.id!r} names no region. {fix}", "provider")
        if self.recipe and not self.program.network:
            fix = 'Name it like "openai/gpt-5", or set `base_url`, or `network` and `pass_env`.'
            raise KeyFault(f"the provider of {self.model!r} is unknown. {fix}", "model")
        return self

    @model_validator(mode="after")
    def _drops_no_setting(self) -> Self:
        if self.is_recorded:
            self._refuse(("samples",), "recorded answers have as many samples as their file.")
            self._refuse(_FOR_A_LIVE_ENTRY, "`{}` does nothing for recorded answers.")
        if self.router:
            others = tuple(name for name in Entry.model_fields if name not in _FOR_A_ROUTER)
            self._refuse(others, "`{}` does nothing for a router, whose entries have their own.")
        if self.agent:
            self._refuse(_FOR_A_PROVIDER, "`{}` is not passed to an agent; set it in `command`.")
        if self.agent and not self.agent.preset:
            self._refuse(_FOR_A_SERVER, "`{}` is passed only to an agent that has a `preset`.")
        for name, providers in _ONLY_WITH.items():
            if self.provider not in providers:
                self._refuse((name,), f"`{{}}` is only for {', '.join(providers)}.")
        if self.api == "completions":
            self._refuse(_FOR_A_CHAT, "`{}` does not work with a base model.")
            if self.harness == "repair" or self.confidence == "stated":
                raise KeyFault("a base model cannot take repair turns or state confidence.", "api")
        if self.harness != "repair" and "repair_turns" in self.model_fields_set:
            raise KeyFault('repair turns need harness = "repair". Add that.', "repair_turns")
        for name in _NOT_EXTRA:
            if name in self.extra_body:
                message = f"{name!r} is set by the entry's own keys. Remove it from `extra_body`."
                raise KeyFault(message, "extra_body")
        if self.provider != "anthropic" and self.url.startswith(f"{SERVICES['anthropic'].url}/"):
            fix = 'Use provider = "anthropic".'
            raise KeyFault(f"this endpoint silently ignores settings. {fix}", "base_url")
        return self

    @model_validator(mode="after")
    def _finds_its_members(self, info: ValidationInfo) -> Self:
        """A router stands below its entries, so the file's order is one to run them in."""
        read = {} if info.context is None else info.context
        above: dict[str, Entry] = read.setdefault("entries", {})
        if not self.router:
            above[self.id] = self
            return self
        for name in self.router.entries:
            if name not in above:
                fault = f"there is no entry {name!r} above {self.id!r}, other than a router."
                fix = suggestion(name, above) if above else ""
                raise KeyFault(f"{fault} Put a router last. {fix}".strip(), "router", "entries")
        members = tuple(above[name] for name in sorted(set(self.router.entries)))
        suites = [
            suite
            for suite in read.get("suites", ())
            if all(suite.id in (each.answers or each.suites or [suite.id]) for each in members)
        ]
        shared = tuple(suite.id for suite in suites)
        if not shared or not set(self.suites or ()) <= set(shared):
            fault = f"the entries of {self.id!r} do not all answer {'its' if shared else 'any'}"
            raise KeyFault(f"{fault} suites. Name entries that do.", "router", "entries")
        cutoffs = [each.training_cutoff for each in members if each.training_cutoff]
        latest = max(cutoffs) if len(cutoffs) == len(members) else None
        linked = self.model_copy(
            update={
                "suites": self.suites or shared,
                "training_cutoff": self.training_cutoff or latest,
            }
        )
        linked._members = members
        linked._suites = tuple(suite for suite in suites if suite.id in (self.suites or shared))
        return linked

    def _refuse(self, names: tuple[str, ...], reason: str) -> None:
        for name in names:
            if name in self.model_fields_set:
                raise KeyFault(f"{reason.format(name)} Remove it.", name)
