"""The provenance of a problem that a model wrote, in words that the board can read back.

Names match without regard to case, a prefix such as `openai/`, or a snapshot's date. A model that
was tuned from the writer under another name is not recognised.
"""

import re
from typing import NamedTuple

_WORDS = re.compile(
    r"model-written by (?P<writer>.+?)(?:; confirmed by (?P<solver>[^;]+))?(?:;.*)?", re.IGNORECASE
)
# A host's prefix, and a snapshot's date, make no other model.
_AROUND_A_NAME = re.compile(r"^.*/|[-@](\d{4}-\d\d-\d\d|\d{8})$|[-:]latest$")


class Authors(NamedTuple):
    writer: str
    # The model whose solution agreed with the reference.
    solver: str | None

    def __str__(self) -> str:
        confirmed = f"; confirmed by {self.solver}" if self.solver else ""
        return f"model-written by {self.writer}{confirmed}"


def authors_in(provenance: str | None) -> Authors | None:
    found = _WORDS.fullmatch((provenance or "").strip())
    return Authors(found["writer"], found["solver"]) if found else None


def is_same_model(one: str, other: str | None) -> bool:
    return other is not None and _bare(one) == _bare(other)


def _bare(model: str) -> str:
    return _AROUND_A_NAME.sub("", model.strip().casefold())
