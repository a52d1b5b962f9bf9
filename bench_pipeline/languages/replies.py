"""Finding the code in a chat reply: the steps that are the same for every language."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

# Part of every verdict's key. Raise it whenever a reply could give other code than before, here or
# in a language's own steps.
EXTRACTOR_VERSION = 4

# A word for reasoning in any brackets: <think>, [THINK], <seed:think>, <|begin_of_thought|>.
_TAG = r"[<\[\u25c1]\|?{}(?:\w+:)?(?:think|thinking|thought|reasoning)\|?[>\]\u25b7]"
# In the harmony format, with its special tokens or with only their words.
_ANALYSIS = r"(?:<\|start\|>assistant)?<\|channel\|>analysis|(?-i:analysis(?=[A-Z]))"
_OTHER_OPENINGS = r"<\|channel>thought|Here is my thought process:|#+ Thinking\n"
_OTHER_CLOSINGS = r"<channel\|>|(?<=\n)(?:Here is my response:|#+ Final Response\n)"
_FINAL = r"<\|channel\|>final[^<]*(?:<\|constrain\|>[^<]*)?<\|message\|>|assistantfinal"
_OPENS_REASONING = re.compile(
    rf"\s*(?:{_TAG.format('(?:(?:start|begin)_(?:of_)?)?')}|{_ANALYSIS}|{_OTHER_OPENINGS})",
    re.IGNORECASE,
)
# Not in quotes, where it is only spoken of.
_CLOSES_REASONING = re.compile(
    rf"(?:{_TAG.format('(?:/|end_(?:of_)?)')}|{_FINAL}|{_OTHER_CLOSINGS})(?![\"'`](?!``))",
    re.IGNORECASE,
)
_END_MARKER = re.compile(r"(?:<[|\uff5c][^<>\s]{1,40}[|\uff5c]>|<end_of_turn>|</s>)\s*\Z")
_FENCE = re.compile(r"(?P<before>.*?)(?P<fence>`{3,}|~{3,})[ \t]*(?P<label>[\w+#.-]*)(?P<rest>.*)")
_TAGGED = re.compile(r"[<\[](\w{1,20})[>\]][ \t]*\n?(.*?)[<\[]/\1[>\]]", re.DOTALL)
_MOST_TAGGED = 100_000

# What is said of a block is told by where it stands: the sentence that leads into a block speaks of
# that block, unless it points back, and the sentences before it speak of the block before.
_FAULT = r"mistake|bug|buggy|wrong|incorrect(ly)?|fails?|broken"
_FAULTS = re.compile(rf"\b({_FAULT})\b", re.IGNORECASE)
# A denial warns only if it is an order or is of the block itself: "it needs no loop" is praise.
_WARNS = re.compile(
    rf"\b({_FAULT})\b|(^\W*|, )(do not|don't|never|avoid)\b|(not|n't) (to do|work|do this)\b",
    re.IGNORECASE,
)
# A heading, or a sentence about mistakes in general.
_INTRODUCES = re.compile(r"#|\*\*|(An?|One|Another) ")
_MENDS = re.compile(r"\b(fix|fixed|fixing|corrected|revised|final)\b", re.IGNORECASE)
_POINTS_BACK = re.compile(r"\b(that|above|previous|my|I|me)\b(?! \w+ (is|would))", re.IGNORECASE)
_OBJECTS = re.compile(r"\W*(but|however|wait|oops|hmm+|no|actually|sorry)\b", re.IGNORECASE)
_SUPPOSES = re.compile(r"\b(if|also|alternative(ly)?|another|or)\b", re.IGNORECASE)
_TRIES = re.compile(
    r"\b(attempt|first try|draft|sketch|naive|something like|your (\w+ )?code)\b", re.IGNORECASE
)
_MOST_PROSE = 2000


@dataclass(frozen=True)
class Block:
    label: str
    code: str
    # What the reply says between the block before and this one.
    prose: str = ""

    @cached_property
    def _sentences(self) -> list[str]:
        return re.split(r"(?<=[.!?])\s+|\n\s*", self.prose[-_MOST_PROSE:].strip())

    @property
    def is_warning(self) -> bool:
        """Whether it is shown as what not to do."""
        lead = self._sentences[-1]
        leads_in = lead.rstrip("* ").endswith(":") or _INTRODUCES.match(lead)
        is_of_this = bool(leads_in) and not _POINTS_BACK.search(lead)
        return is_of_this and bool(_WARNS.search(lead)) and not _MENDS.search(lead)

    @property
    def is_draft(self) -> bool:
        return self.is_warning or bool(_TRIES.search(self._sentences[-1]))

    @property
    def takes_back(self) -> bool:
        """Whether the prose before it withdraws what the reply gave earlier."""
        *earlier, lead = self._sentences
        if self.is_warning or _MENDS.search(lead):
            return not self.is_warning
        if _SUPPOSES.search(lead):
            return any(map(_FAULTS.search, earlier))
        return any(_OBJECTS.match(each) or _FAULTS.search(each) for each in self._sentences)


def cut_at_stop(text: str, stops: Sequence[str]) -> str:
    for stop in stops:
        text = text.partition(stop)[0]
    while marker := _END_MARKER.search(text, max(0, len(text.rstrip()) - 50)):
        text = text[: marker.start()]
    return text


def without_reasoning(reply: str) -> str | None:
    """The reply after its reasoning, or None if the reasoning never ends."""
    # Some chat templates write the opening themselves.
    if closing := _CLOSES_REASONING.search(reply):
        reply = reply[closing.end() :]
    while _OPENS_REASONING.match(reply):
        if not (closing := _CLOSES_REASONING.search(reply)):
            return None
        reply = reply[closing.end() :]
    return reply


def fenced_blocks(reply: str) -> list[Block]:
    """Including a first block that the prompt opened, and a last one that was cut off."""
    if "```" not in reply and "~~~" not in reply:
        return _tagged_blocks(reply)
    blocks, prose = [], []
    lines = iter(["```"] * _starts_in_a_fence(reply) + reply.split("\n"))
    for line in lines:
        opening = _FENCE.fullmatch(line) if "```" in line or "~~~" in line else None
        before = opening["before"] if opening else line
        prose.append(before)
        if not opening or opening["fence"] in opening["rest"]:
            continue
        if before.strip() and (opening["rest"].strip() or opening["fence"][0] == "~"):
            continue
        code = "\n".join(_until_closed(lines, opening["fence"], len(before)))
        # Under a list item, a fence and its code are indented together.
        code = dedented(code) if before.isspace() else code
        if code.strip():
            blocks.append(Block(opening["label"].lower(), code + "\n", "\n".join(prose)))
        prose = []
    return blocks


def dedented(code: str) -> str:
    """`textwrap.dedent` would also empty each line of spaces, which may be part of a string."""
    margin = min(re.findall(r"(?m)^[ \t]*(?=\S)", code), key=len, default="")
    return re.sub(f"(?m)^{margin}", "", code)


def _starts_in_a_fence(reply: str) -> bool:
    """Then its first fence has no label, follows no sentence, and is one too many."""
    fences = re.findall(r"^```(.*)", reply, re.MULTILINE)
    before = reply.partition("```")[0]
    if not fences or fences[0].strip() or not before.endswith("\n"):
        return False
    is_spare = len(fences) % 2 == 1 or bool(fences[1].strip())
    return is_spare and before.rstrip()[-1:] not in ("", ":", ".", "!")


def _tagged_blocks(reply: str) -> list[Block]:
    """As in [PYTHON] and <answer>, which stand at the start of a line."""
    found = _TAGGED.finditer(reply[:_MOST_TAGGED]) if "</" in reply or "[/" in reply else ()
    return [
        Block("", each[2].rstrip() + "\n")
        for each in found
        if each[2].strip() and reply[: each.start()][-1:] in ("", "\n")
    ]


def answer_among(blocks: Sequence[Block], candidates: Sequence[int]) -> int:
    """The first candidate, unless the reply goes back on it. An alternative is not a second try."""
    chosen = candidates[0]
    for later in candidates[1:]:
        is_withdrawn = any(block.takes_back for block in blocks[chosen + 1 : later + 1])
        if (is_withdrawn or blocks[chosen].is_draft) and not blocks[later].is_warning:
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
