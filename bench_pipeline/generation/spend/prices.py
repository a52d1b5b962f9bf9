"""What a call cost, and the most that one could."""

from dataclasses import replace
from functools import cache
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

from bench_pipeline.config.entries import Entry
from bench_pipeline.generation.usage import Usage

# Roles, separators and whatever else a chat template wraps around each message.
_TEMPLATE_TOKENS = 128
_CHARACTERS_A_TOKEN = 3.5
_NO_TOKENS = Usage(input_tokens=0, output_tokens=0)


class Cost(NamedTuple):
    usd: float | None
    source: Literal["provider", "agent", "table", "entry", "unbilled"] | None = None
    # The price table's version and the model that matched in it.
    basis: str | None = None


def most_input_tokens(conversation: list[str]) -> int:
    """No token is shorter than a byte."""
    return sum(len(text.encode(errors="replace")) + _TEMPLATE_TOKENS for text in conversation)


def likely_input_tokens(conversation: list[str]) -> int:
    return round(sum(map(len, conversation)) / _CHARACTERS_A_TOKEN)


class Prices:
    def __init__(self, entry: Entry) -> None:
        self._entry = entry
        # The most that a provider has charged, as a multiple of the price that we know.
        self._markup = 1.0

    @property
    def source(self) -> str | None:
        return self.listed(_NO_TOKENS).source

    def cost_of(self, usage: Usage) -> Cost:
        """As reported, else the table's, else the entry's own."""
        listed, reported = self.listed(usage), usage.cost_usd
        # The model that was served may cost more than the one that was asked for.
        if expected := self.listed(replace(usage, served_model=None)).usd:
            self._markup = max(self._markup, (reported or listed.usd or 0) / expected)
        if reported is None:
            return listed
        return Cost(reported, "agent" if self._entry.agent else "provider")

    def most(self, input_tokens: int) -> float | None:
        """What a call can cost at worst; for an agent, the cap that it is given."""
        entry = self._entry
        if entry.agent:
            return entry.agent.max_cost_usd
        usage = Usage(input_tokens=input_tokens, output_tokens=entry.max_tokens)
        costs = [each.usd or 0.0 for each in (self._table(usage), self._own(usage)) if each]
        return max(costs) * self._markup if costs else None

    def listed(self, usage: Usage) -> Cost:
        if usage.input_tokens is None or usage.output_tokens is None:
            own = self._entry.prices
            is_free = own and not (own.input_usd_per_mtok or own.output_usd_per_mtok)
            if not is_free or self._table(_NO_TOKENS):
                return Cost(None)
            usage = _NO_TOKENS  # what is free costs nothing, however much of it was used
        return self._table(usage) or self._own(usage) or Cost(None)

    def _table(self, usage: Usage) -> Cost | None:
        import genai_prices

        entry = self._entry
        provider: str | None = entry.provider
        names = [usage.served_model, entry.model]
        if entry.agent and "/" in entry.model:  # as in "openai/gpt-4o"
            provider, _, names[1] = entry.model.partition("/")
        if provider == "ollama":
            return None
        # A local server has no price, whatever it calls its model; a known host has.
        is_named = provider != "openai-compatible"
        seller: dict[str, Any] = (
            {"provider_id": provider} if is_named else {"provider_api_url": entry.url}
        )
        tokens = genai_prices.Usage(
            input_tokens=usage.input_tokens,
            output_tokens=usage.output_tokens,
            cache_read_tokens=_cached(usage),
        )
        for name in filter(None, names):
            try:
                price = genai_prices.calc_price(tokens, name, **seller)
            except (LookupError, ValueError):  # a reply is not lost for want of its price
                continue
            basis = f"{_table_name()}: {price.provider.id}/{price.model.id}"
            return Cost(float(price.total_price), "table", basis)
        return None

    def _own(self, usage: Usage) -> Cost | None:
        if not (own := self._entry.prices):
            return None
        cached_price = own.cached_input_usd_per_mtok
        cached = 0 if cached_price is None else _cached(usage)
        millionths = (
            ((usage.input_tokens or 0) - cached) * own.input_usd_per_mtok
            + cached * (cached_price or 0)
            + (usage.output_tokens or 0) * own.output_usd_per_mtok
        )
        return Cost(millionths / 1e6, "entry")


def _cached(usage: Usage) -> int:
    return min(usage.cached_input_tokens or 0, usage.input_tokens or 0)


@cache
def _table_name() -> str:
    return f"genai-prices {version('genai-prices')}"
