"""What makes an entry the row that it is: its model, harness and configuration."""

from typing import Any

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import digest
from bench_pipeline.generation.prompts import PROMPT_VERSION
from bench_pipeline.languages.replies import EXTRACTOR_VERSION

_SENT = {
    *("provider", "base_url", "model"),
    *("temperature", "top_p", "max_tokens", "seed", "stop", "extra_body"),
}


def harness(entry: Entry) -> str:
    return "recorded" if entry.is_recorded else "direct"


def request_settings(entry: Entry) -> dict[str, Any]:
    """What can change a reply. Unset settings are left out, so new ones change no digest."""
    settings = entry.model_dump(
        mode="json", include={"model", "stop"} if entry.is_recorded else _SENT
    )
    return {name: value for name, value in settings.items() if value not in (None, [], {})}


def pinned_config(entry: Entry) -> dict[str, Any]:
    """Not the number of samples, which changes the precision of a score and not its meaning."""
    pinned = request_settings(entry) | {"harness": harness(entry), "extractor": EXTRACTOR_VERSION}
    return pinned if entry.is_recorded else pinned | {"prompt": PROMPT_VERSION}


def config_digest(entry: Entry) -> str:
    return digest(pinned_config(entry))
