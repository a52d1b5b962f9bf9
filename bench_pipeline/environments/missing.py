"""Answers that failed because they import a module that the environment lacks."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping

_MISSING = re.compile(r"ModuleNotFoundError\b.{0,20}No module named \W{1,2}([\w.]{1,80})")


def missing_modules(details: Iterable[str]) -> dict[str, int]:
    """From the details of verdicts, how many answers lacked each module, the most first."""
    return dict(Counter(found[1] for found in map(_MISSING.search, details) if found).most_common())


def missing_in_words(counts: Mapping[str, int]) -> str:
    listed = ", ".join(f"{n:,} {module}" for module, n in counts.items())
    return f"Answers that failed for a missing module: {listed}"
