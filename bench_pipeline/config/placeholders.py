"""`{{name}}` in a prompt template or an agent's command."""

import re
from collections.abc import Collection, Mapping

from bench_pipeline.errors import suggestion

PLACEHOLDER = re.compile(r"\{\{\s*([A-Za-z_]+)\s*\}\}")


def placeholders(text: str) -> set[str]:
    return {name.lower() for name in PLACEHOLDER.findall(text)}


def unknown_placeholder(text: str, known: Collection[str]) -> str | None:
    """A message about the first one that is not known."""
    for name in sorted(placeholders(text) - set(known)):
        return f"there is no placeholder {{{{{name}}}}}. {suggestion(name, known)}"
    return None


def filled(text: str, values: Mapping[str, str]) -> str:
    """In one pass, so that braces in a value stay text."""
    return PLACEHOLDER.sub(lambda found: values[found[1].lower()], text)
