"""[router] and [entry.router]: a routing policy, its constraints and its weights."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from bench_pipeline.config.values import Id, Table, one_of

PolicyName = Literal["best", "bandit", "learned", "cascade"]


class RouterSettings(Table):
    """The defaults of [the router](router.md): its policy, constraints and weights."""

    policy: Annotated[PolicyName, BeforeValidator(one_of("policy", get_args(PolicyName)))] = "best"
    """`best`, `bandit`, `learned` or `cascade`."""

    local_only: bool = False
    """Only entries that run on this machine, or that set `local = true`."""
    free_only: bool = False
    """Only entries whose measured cost is 0. Give a local model `prices` of 0."""
    max_cost_usd: float | None = Field(None, ge=0)
    """The highest mean cost of a request. A single request may cost more."""
    max_latency_s: float | None = Field(None, gt=0)
    """The highest mean latency of a request."""
    min_quality: float | None = Field(None, ge=0, le=1)
    """The lowest measured pass@1, from 0 to 1."""

    quality_weight: float = Field(1.0, ge=0, le=1000)
    """The weight of pass@1."""
    cost_weight: float = Field(0.05, ge=0, le=1000)
    """The weight of cost, as a share of the most expensive entry's."""
    latency_weight: float = Field(0.0, ge=0, le=1000)
    """The weight of latency, as a share of the slowest entry's."""


class Routing(RouterSettings):
    """A router as an entry. It takes nothing from `[router]`, so editing that changes no score."""

    entries: tuple[Id, ...] = Field(min_length=1)
    """The entries that it chooses from. They must come before it in the file."""
