"""An entry's prompt template and context files, as they were when first read."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_pipeline.config.placeholders import placeholders, unknown_placeholder
from bench_pipeline.digests import text_digest
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text

MAX_CHARACTERS = 4_000_000
_PLACEHOLDERS = ("task", "context", "language", "statement", "signature", "examples")


@dataclass(frozen=True)
class Conditions:
    template: str | None
    context: tuple[str, ...]

    @classmethod
    def read(cls, template: Path | None, context: Sequence[Path]) -> "Conditions":
        texts = tuple(_text(path).strip("\n") for path in context)
        return cls(_template(template, bool(context)) if template else None, texts)

    @property
    def digests(self) -> dict[str, Any]:
        """Of the contents alone, so that moving or renaming a file changes nothing."""
        template = {"prompt_template": text_digest(self.template)} if self.template else {}
        return template | ({"context": [*map(text_digest, self.context)]} if self.context else {})


def _text(path: Path) -> str:
    text = read_text(path)
    if not text.strip():
        raise InputError.at(path, None, "it is empty. Fill it, or remove it from the entry.")
    if len(text) > MAX_CHARACTERS:
        raise InputError.at(path, None, f"it has over {MAX_CHARACTERS:,} characters. Shorten it.")
    return text


def _template(path: Path, has_context: bool) -> str:
    text = _text(path)
    for number, line in enumerate(text.split("\n"), start=1):
        if fault := unknown_placeholder(line, _PLACEHOLDERS):
            raise InputError.at(path, number, fault)
    used = placeholders(text)
    if not used & {"task", "statement"}:
        raise InputError.at(path, None, "it leaves the problem out. Add {{task}} or {{statement}}.")
    if has_context and "context" not in used:
        raise InputError.at(path, None, "it leaves the entry's `context` out. Add {{context}}.")
    return text.strip()
