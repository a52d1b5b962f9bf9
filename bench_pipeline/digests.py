"""Content digests, which identify problems, answers, configurations and verdicts."""

import hashlib
import json


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def digest(value: object) -> str:
    """SHA-256 of a value's canonical JSON."""
    return text_digest(json.dumps(value, sort_keys=True, separators=(",", ":"), default=str))
