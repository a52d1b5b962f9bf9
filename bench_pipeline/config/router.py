"""[router] and [entry.router]: a routing policy, its constraints and its weights."""

from typing import Annotated, Literal, get_args

from pydantic import BeforeValidator, Field

from bench_pipeline.config.values import Id, Table, one_of

PolicyName = Literal["best", "bandit", "learned", "cascade"]


class RouterSettings(Table):
    policy: Annotated[PolicyName, BeforeValidator(one_of("policy", get_args(PolicyName)))] = "best"

    local_only: bool = False
    free_only: bool = False
    # Both are of the mean request.
    max_cost_usd: float | None = Field(None, ge=0)
    max_latency_s: float | None = Field(None, gt=0)
    min_quality: float | None = Field(None, ge=0, le=1)

    quality_weight: float = Field(1.0, ge=0, le=1000)
    cost_weight: float = Field(0.05, ge=0, le=1000)
    latency_weight: float = Field(0.0, ge=0, le=1000)


class Routing(RouterSettings):
    """[entry.router]. It takes nothing from [router], so editing that changes no score."""

    entries: tuple[Id, ...] = Field(min_length=1)
