"""[[entry]]: a model, its harness and its settings."""

from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, JsonValue, model_validator

from bench_pipeline.config.values import Day, FilePath, Id, Table, Url, VariableName, folded
from bench_pipeline.files import KeyFault


class Entry(Table):
    id: Id
    model: str = Field(min_length=1)
    training_cutoff: Day | None = None
    note: str | None = None
    stop: tuple[Annotated[str, Field(min_length=1)], ...] = ()

    answers: dict[str, FilePath] | None = None

    provider: Annotated[Literal["openai-compatible"], BeforeValidator(folded)] | None = None
    base_url: Url | None = None
    api_key_env: VariableName | None = None
    samples: int = Field(1, ge=1, le=1000)
    temperature: float | None = Field(None, ge=0, le=2)
    top_p: float | None = Field(None, gt=0, le=1)
    max_tokens: int = Field(4096, ge=1)
    seed: int | None = None
    concurrency: int = Field(4, ge=1, le=1024)
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)

    @property
    def is_recorded(self) -> bool:
        return self.answers is not None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if (self.answers is None) == (self.provider is None):
            raise KeyFault(
                f"entry {self.id!r} needs either `answers` (a recorded file) or `provider` "
                "(a live model), and not both."
            )
        if self.provider and not self.base_url:
            fix = 'Add base_url = "http://127.0.0.1:8080/v1" or the like.'
            raise KeyFault(f"entry {self.id!r} names no server. {fix}", "provider")
        if self.is_recorded and "samples" in self.model_fields_set:
            raise KeyFault(
                "recorded answers have as many samples as their file. Remove it.", "samples"
            )
        return self
