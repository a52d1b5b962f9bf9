"""A corpus's history: what was decided about its problems, a line a decision, oldest first."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, model_validator

from bench_pipeline.config.values import Day, Id, Name, Table, folded
from bench_pipeline.files import read_jsonl, read_text, validated
from bench_pipeline.files.atomic import replacing

_NEEDS = {
    "grouped": "group",
    "frozen": "name",
    "retired": "group",
    "regression": "reason",
    "corrected": "reason",
    "disputed": "reason",
}
Kind = Literal["grouped", "frozen", "retired", "regression", "corrected", "disputed"]


class Event(Table):
    on: Day
    event: Annotated[Kind, BeforeValidator(folded)]
    problem: str = Field(coerce_numbers_to_str=True)
    group: Name | None = None
    name: Id | None = None
    reason: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] | None = None
    fingerprint: str | None = None
    # An EvalPlus problem has one fingerprint with its base tests and another with all of them.
    tests: Literal["base"] | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if not getattr(self, _NEEDS[self.event]):
            raise ValueError(f"a {self.event!r} record needs a {_NEEDS[self.event]}. Give one.")
        return self


def read_history(path: Path) -> list[Event]:
    if not os.path.lexists(path):  # a link to a disk that is not mounted is no empty history
        return []
    return [validated(Event, record, path, line) for line, record in read_jsonl(path)]


def append_history(path: Path, events: Sequence[Event]) -> None:
    """All of them or none. Hold a lock from before the history was read."""
    if not events:
        return
    earlier = read_text(path).strip() if path.exists() else ""
    lines = [
        json.dumps(each.model_dump(mode="json", exclude_none=True), ensure_ascii=False)
        for each in events
    ]
    with replacing(path.resolve()) as draft:
        draft.write_text("\n".join([earlier, *lines]).lstrip() + "\n", encoding="utf-8")
