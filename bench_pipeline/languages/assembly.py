"""One program from a chat reply's blocks, for a language that a profile defines."""

import re
from collections.abc import Sequence
from itertools import takewhile

from bench_pipeline.languages.classes import members_of
from bench_pipeline.languages.demonstrations import without_demonstrations
from bench_pipeline.languages.imports import imports_in, lacking_imports
from bench_pipeline.languages.profile import Syntax
from bench_pipeline.languages.replies import Block, answer_among
from bench_pipeline.languages.source_text import Source, Statement, closing

_MOST_BLOCKS = 100
# A name that a string fills in, as Rust's format! does.
_FILLED_IN = re.compile(r"\{(\w+)[:}]")
_A_MEMBER = re.compile(r"(?<=[\w)\]\"'][.:])\w+|(?<=\s\.)\w+")
# What can give a type more methods, and how it names each.
_EXTENDS = re.compile(
    r"(?:pub )?(?:trait|impl|mod)\b|class \w+ *\n|func \(|function \w+[.:]|\w+\.\w"
)
_A_METHOD = re.compile(
    r"(?:\b(?:fn|def) |^func \([^)]*\) |^function \w+[.:]|^\w+\.(?:prototype\.)?)(\w+)"
)


def assembled(
    blocks: Sequence[Block], reply: str, opening: str, name: str, syntax: Syntax
) -> str | None:
    """`opening` is the source that the prompt showed, and `name` the function that it asks for."""
    blocks = blocks[:_MOST_BLOCKS] or [Block("", _unfenced(reply, name, syntax))]
    sources = [Source(block.code, syntax) for block in blocks]
    defining = [at for at, source in enumerate(sources) if source.definition(name)]
    earlier = []
    if defining:
        written = [at for at in defining if _is_written(sources[at], name)]
        answer = answer_among(blocks, written or defining[-1:])
        # A corrected version often leaves out the imports that the first one had.
        chosen, earlier = sources[answer], [sources[at] for at in defining if at < answer]
    elif not blocks[0].code:
        return None
    elif _is_a_body(sources[0]):
        chosen = Source(closed(opening + blocks[0].code, syntax), syntax)
    else:
        return blocks[0].code
    others = [source for at, source in enumerate(sources) if at not in (defining or [0])]
    prompt = Source(closed(opening, syntax), syntax)
    helpers = _lacking_helpers(chosen, [*others, prompt], name, syntax)
    imports = lacking_imports(chosen, helpers, [*others, *earlier], prompt, name, syntax)
    return without_demonstrations(_inserted(chosen, [*imports], helpers), name, syntax)


def closed(code: str, syntax: Syntax) -> str:
    """A completion is often cut just before the end of its function, and of the class around it."""
    tries = [code + f"\n{syntax.function_end}\n" * n for n in range(2 + syntax.has_classes)]
    if syntax.function_end == "}":
        n_open = Source(code, syntax).open_braces
        return tries[n_open] if 0 < n_open < len(tries) else code
    if syntax.grammar:
        return next((each for each in tries if Source(each, syntax).is_well_formed), code)
    bare = Source(code, syntax).bare
    ends = re.search(rf"^{re.escape(syntax.function_end)}", bare, re.MULTILINE)
    return code if ends or bare.rstrip().endswith(f"; {syntax.function_end}") else tries[1]


def _is_a_body(source: Source) -> bool:
    """And not a program of its own, in which the function has another name."""
    first = next(iter(source.statements), None)
    is_flush = first and source.text[first.start - 1 : first.start] in ("", "\n")
    return not (first and is_flush and first.kind in ("definition", "import"))


def _is_written(source: Source, name: str) -> bool:
    """Whether the function has a body, and was not cut off."""
    found = source.definition(name)
    assert found
    start = source.bare.find("{", found.end() - 1) + 1
    end = closing(source.bare, start)
    return (
        not start
        or (end is not None and bool(source.text[start:end].strip()))
        or (source.is_well_formed and "\n" in source.bare[found.end() : start])
    )


def _unfenced(reply: str, name: str, syntax: Syntax) -> str:
    """From the first declaration to the last end of a function, or else an indented body."""
    first = re.search(f"^(?:{syntax.imports or '$^'}|{syntax.declaration})", reply, re.MULTILINE)
    ends = [*re.finditer(rf"{re.escape(syntax.function_end)};?[ \t]*$", reply, re.MULTILINE)]
    code = reply[first.start() : ends[-1].end() if ends else None] if first else ""
    if Source(code, syntax).definition(name):
        return f"{code}\n"
    return reply if "```" not in reply and re.match(r"\n*(  |\t)", reply) else ""


def _lacking_helpers(
    chosen: Source, others: Sequence[Source], name: str, syntax: Syntax
) -> list[Statement]:
    """The helpers, constants and types that it uses, from elsewhere."""
    offered = [
        each
        for source in others
        for each in (members_of(source, syntax) if syntax.has_classes else source.statements)
        if each.kind in ("definition", "value") and source.is_declaration(each)
        if not {name, "main"} & (each.names if each.kind == "definition" else each.words)
        if not Source(each.text, syntax).definition(name)
    ]
    code = [each for each in chosen.statements if each.kind != "import"]
    words = {word for each in code for word in _uses(each, syntax)}
    # Such as an enum whose variants it imports.
    words |= {each.root for each in imports_in(chosen) if each.root}
    words |= {e.root for one in others for e in imports_in(one) if e.root and not e.names}
    members = set(_A_MEMBER.findall(chosen.bare))
    declared = {word for each in chosen.statements for word in each.names}
    taken: list[Statement] = []
    for each in [*reversed(offered)] * 3:  # the latest version of each, and then what those use
        lacking = {word for word in each.names & words - declared if not chosen.definition(word)}
        # Such as the methods of a type that was taken.
        extends = not each.names and any(one.names & each.words for one in taken)
        is_needed = lacking or _adds_a_method(each, members, chosen, name)
        if each not in taken and (extends or (is_needed and not each.names & declared)):
            taken.append(each)
            words, declared = words | _uses(each, syntax), declared | each.names
            members |= set(_A_MEMBER.findall(each.bare))
    return [each for each in offered if each in taken]


def _uses(statement: Statement, syntax: Syntax) -> frozenset[str]:
    return statement.words.union(_FILLED_IN.findall(statement.text) if syntax.has_main else ())


def _adds_a_method(helper: Statement, called: set[str], chosen: Source, name: str) -> bool:
    """Code that calls it never names a trait, a reopened class or a prototype."""
    if not _EXTENDS.match(helper.bare) or name in helper.words:
        return False
    added = called.intersection(_A_METHOD.findall(helper.bare))
    return any(not chosen.definition(each) for each in added)


def _inserted(chosen: Source, imports: list[str], helpers: list[Statement]) -> str:
    """Imports go after its first ones, and helpers after what they use, as C++ needs."""
    heading = [*takewhile(_is_heading, chosen.statements)]
    body = chosen.statements[len(heading) :]
    top = heading[-1].end if heading else len(chosen.bare) - len(chosen.bare.lstrip())
    names = {name for each in helpers for name in each.names}
    words = {word for each in helpers for word in each.words}
    earlier = takewhile(lambda each: not names & each.words, body)
    below = max((each.end for each in earlier if each.names & words), default=top)
    code = chosen.text
    for at, texts in ((below, [each.text for each in helpers]), (top, imports)):
        if texts:
            before = chosen.text[:at].rstrip(" \t")
            added = "".join(f"{text.rstrip()}\n" for text in texts)
            code = before + "\n" * (before[-1:] not in ("", "\n")) + added + code[len(before) :]
    return code


def _is_heading(statement: Statement) -> bool:
    return statement.kind == "import" or bool(re.match(r"package\b|#!", statement.bare))
