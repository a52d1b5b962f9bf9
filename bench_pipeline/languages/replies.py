"""Finding the code in a chat reply: the steps that are the same for every language."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

# Part of every configuration digest and verdict key. Raise it whenever a reply could give
# other code than before, here or in a language's own steps.
EXTRACTOR_VERSION = 1

_REASONING = "(?:think|thinking|reasoning)"
_END_MARKERS = ("<|im_end|>", "<|endoftext|>", "<|eot_id|>", "<|end|>", "<end_of_turn>", "</s>")
_CORRECTION = re.compile(
    r"\b(mistake|bug|buggy|wrong|incorrect|corrected|fixed|revised|oops|wait"
    r"|final (answer|code|solution|version))\b",
    re.IGNORECASE,
)
_FENCE = re.compile(r"(?P<before>.*?)(?P<fence>`{3,}|~{3,})[ \t]*(?P<label>[\w+#.-]*)(?P<rest>.*)")


@dataclass(frozen=True)
class Block:
    label: str
    code: str
    # Whether the prose just before it takes back what the reply gave earlier.
    is_correction: bool = False


def cut_at_stop(text: str, stops: Sequence[str]) -> str:
    for stop in stops:
        text = text.partition(stop)[0]
    for marker in _END_MARKERS:
        if text.rstrip().endswith(marker):
            text = text.rstrip().removesuffix(marker)
    return text


def without_reasoning(reply: str) -> str | None:
    """The reply after its reasoning, or None if the reasoning never ends."""
    if opening := re.match(rf"\s*<({_REASONING})>", reply, re.IGNORECASE):
        closing = re.search(rf"</{opening[1]}>", reply, re.IGNORECASE)
        return reply[closing.end() :] if closing else None
    # Some chat templates write the opening tag themselves.
    closing = re.search(rf"</{_REASONING}>[ \t]*$", reply, re.IGNORECASE | re.MULTILINE)
    return reply[closing.end() :] if closing else reply


def fenced_blocks(reply: str) -> list[Block]:
    """Fenced code, including a last block that was cut off before its closing fence."""
    blocks = []
    is_correction = False
    lines = iter(reply.split("\n"))
    for line in lines:
        is_correction = is_correction or bool(_CORRECTION.search(line))
        opening = _FENCE.fullmatch(line) if "```" in line or "~~~" in line else None
        if not opening or opening["fence"] in opening["rest"]:
            continue
        before = opening["before"]
        if before.strip() and (opening["rest"].strip() or opening["fence"][0] == "~"):
            continue
        code = "\n".join(_until_closed(lines, opening["fence"], len(before)))
        # Under a list item, a fence and its code are indented together.
        code = textwrap.dedent(code) if before.isspace() else code
        if code.strip():
            blocks.append(Block(opening["label"].lower(), code + "\n", is_correction))
        is_correction = False
    return blocks


def answer_among(blocks: Sequence[Block], candidates: Sequence[int]) -> int:
    """The first candidate, unless the reply corrects itself. An alternative is not a second try."""
    chosen = candidates[0]
    for later in candidates[1:]:
        if any(block.is_correction for block in blocks[chosen + 1 : later + 1]):
            chosen = later
    return chosen


def _until_closed(lines: Iterator[str], fence: str, indent: int) -> Iterator[str]:
    for line in lines:
        text = line.strip()
        # A fence that is indented further, as in a docstring, belongs to the code.
        if text.startswith(fence) and line.index(fence) < indent + 4:
            return
        if text.endswith(fence) and not text.startswith(fence):
            yield line.rstrip().rstrip(fence[0])
            return
        yield line
