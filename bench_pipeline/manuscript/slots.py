"""The parts of manuscript.md that a person writes, and the citations in them.

A citation is `[@key]`, `[see @one, p. 3; @two]` or a LaTeX cite command. A bare `@key` counts if
the bibliography has it.
"""

import re
from collections.abc import Collection
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from bench_pipeline import limits
from bench_pipeline.errors import InputError

PROMPTS = {
    "introduction": "the question, why it matters, and what earlier work found",
    "discussion": "what the results mean, and what they do not show",
}
_KEY = r"\w(?:[\w:.#$%&+?<>~/-]*\w)?"
_BRACKETED = re.compile(rf"\[(?:[^\[\]]{{0,200}}?[\s;])?-?@{_KEY}[^\[\]]{{0,2000}}\](?!\()")
_ITEM = re.compile(rf"\s*(.*?)(?<!\w)-?@({_KEY})[,\s]*(.*?)\s*", re.DOTALL)
_COMMAND = re.compile(
    r"\\(?:[Cc]ite(?:al)?[pt]?|cite(?:author|year)|(?:auto|foot|paren|text)cite)\*?"
    r"(?:\[([^\]]*)\](?=\[))?(?:\[([^\]]*)\])?\{([^{}]+)\}"
)
_BARE = re.compile(rf"(?<![\w@/.])@({_KEY})")


def placeholder(name: str) -> str:
    return f"To be written by a person: {PROMPTS[name]}."


def marked(name: str, text: str) -> str:
    opening = f"<!-- begin {name}: write below this line, and cite as [@key]. -->"
    return f"{opening}\n\n{text or f'*{placeholder(name)}*'}\n\n<!-- end {name} -->"


def split(manuscript: str, path: Path) -> tuple[dict[str, str], str]:
    """What each slot holds, and everything else, its markers included."""
    written = {}
    for name in PROMPTS:
        begins = [*re.finditer(rf"(?<!\\)<!--\s*begin\s+{name}\b[^>]*-->", manuscript)]
        ends = [*re.finditer(rf"(?<!\\)<!--\s*end\s+{name}\s*-->", manuscript)]
        if len(begins) != 1 or len(ends) != 1 or ends[0].start() < begins[0].end():
            raise InputError.at(
                path,
                None,
                f"the {name} needs one line <!-- begin {name} --> above it and one line "
                f"<!-- end {name} --> below it. Put them back, or give --out another folder. "
                "Nothing was changed.",
            )
        text = manuscript[begins[0].end() : ends[0].start()]
        text = re.sub(rf"[*_]?{re.escape(placeholder(name))}[*_]?", "", text)
        written[name] = re.sub(r"\A\s*\n", "", text).rstrip()
        limits.SLOT.check(len(written[name]), path, of=f"the {name}")
        manuscript = manuscript[: begins[0].end()] + manuscript[ends[0].start() :]
    return written, manuscript


def parsed(text: str, known: Collection[str]) -> SyntaxTreeNode:
    """A `citation` node's meta has `items`: for each, what comes before, the key and what after."""
    parser = MarkdownIt("commonmark", {"typographer": True}).enable(["table", "smartquotes"])
    parser.inline.ruler.before("escape", "citation", _citation)
    return SyntaxTreeNode(parser.parse(text, {"known": {key.lower() for key in known}}))


def cited(text: str, known: Collection[str]) -> list[str]:
    nodes = (node for node in parsed(text, known).walk() if node.type == "citation")
    return [key for node in nodes for _, key, _ in node.meta["items"]]


def is_comment(node: SyntaxTreeNode) -> bool:
    is_html = node.type in ("html_block", "html_inline")
    return is_html and not re.sub(r"(?s)<!--.*?-->", "", node.content).strip()


def is_written(text: str) -> bool:
    return not all(map(is_comment, parsed(text, ()).children))


def _citation(state: StateInline, silent: bool) -> bool:
    # The parser asks silently while it measures a link's label, where a bracket must stay one.
    if silent:
        return False
    place = state.src, state.pos, state.posMax
    if found := _BRACKETED.match(*place):
        parts = [_ITEM.fullmatch(part) for part in found[0][1:-1].split(";")]
        items = [part.groups() for part in parts if part] if all(parts) else []
    elif found := _COMMAND.match(*place):
        keys = [key.strip() for key in found[3].split(",")]
        blanks, before = [""] * len(keys[1:]), f"{found[1]} " if found[1] else ""
        items = [*zip([before, *blanks], keys, [*blanks, found[2] or ""], strict=True)]
    elif (found := _BARE.match(*place)) and found[1].lower() in state.env["known"]:
        items = [("", found[1], "")]
    else:
        return False
    if items:
        state.push("citation", "", 0).meta = {"items": items}
        state.pos = found.end()
    return bool(items)
