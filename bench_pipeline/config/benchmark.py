"""[benchmark]: what is measured, and when."""

from typing import Annotated

from pydantic import Field

from bench_pipeline.config.values import Day, Table


class Benchmark(Table):
    name: str
    start_date: Day
    k: tuple[Annotated[int, Field(ge=1)], ...] = (1,)
    schedule: str = "0 2 * * *"
    max_withheld: float = Field(0.2, ge=0, le=1)
