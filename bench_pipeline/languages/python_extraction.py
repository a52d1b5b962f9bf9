"""From the code in a chat reply to a Python answer, without its demonstrations and self-tests."""

import ast
import builtins
import re
import symtable
import sys
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice, takewhile

from bench_pipeline.languages.replies import Block, answer_among, dedented

_DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
_IMPORTS = ast.Import | ast.ImportFrom
_TALKS_TO_A_USER = {"print", "pprint", "input", "exit", "quit", "help", "__name__"}
_TEST_RUNNERS = {"unittest", "doctest", "pytest"}
_CODE_START = re.compile(r"^(?:def |async def |class |import |from \S+ import |@\w|\w+ = )", re.M)
_MOST_CUTS = 50
_FUTURE = "from __future__ "
_PRINTS = re.compile(r"\b(print|stdout|write)\b")
_READS = re.compile(r"\b(input|stdin|open|fileinput|read)\b")
_PROSE = re.compile(r"[-*#\d. ]*[A-Z][a-z']*\b")


def parsed(code: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def extract(blocks: Sequence[Block], reply: str, entry_point: str, prompt: str) -> str | None:
    """`blocks` are the reply's fenced blocks that may be Python. `prompt` ends in the header."""
    name = re.escape(entry_point)
    defines = re.compile(rf"^[ \t]*(?:(?:async )?def|class) +{name}\b|^{name} *=", re.M)
    if not any(defines.search(block.code) for block in blocks) and defines.search(reply):
        blocks = [Block("", _unfenced(reply, defines))]
    whole = [dedented(block.code) for block in blocks]
    if defining := [index for index, code in enumerate(whole) if defines.search(code)]:
        versions = {index: _up_to_the_damage(whole[index], defines) for index in defining}
        # A reply may quote the prompt first, or be cut off in a later version.
        written = [index for index in defining if _is_written(versions[index], entry_point)]
        written = [
            n
            for n in written
            if not any(_grows_into(versions[n], versions[m]) for m in written if m > n)
        ]
        answer = answer_among(blocks, written or defining[-1:])
        others = [_statements(code) for index, code in enumerate(whole) if index not in defining]
        # A corrected version often leaves out the imports that the first one had.
        earlier = (each for n in defining if n < answer for each in _statements(versions[n]))
        others.insert(0, [each for each in earlier if isinstance(each.node, _IMPORTS)])
        code = _with_helpers(versions[answer], others, entry_point, prompt)
        return _without_demonstrations(code, entry_point)
    for code in [block.code for block in blocks] or [reply]:
        if body := _as_body(code, prompt):
            return _without_demonstrations(body, entry_point)
    return whole[0] if whole else None


def programs(blocks: Sequence[Block], reply: str) -> list[Block]:
    """The blocks that parse and print. With no fence, the longest run of lines that does."""
    if not blocks and "```" not in reply:
        lines = reply.splitlines(keepends=True)
        starts, ends = range(min(len(lines), _MOST_CUTS)), range(len(lines), 0, -1)[:_MOST_CUTS]
        # Only prose is cut off, so that a program with a mistake in it is not mended.
        spans = (
            (start, end)
            for start in takewhile(lambda n: not n or _is_prose(lines[n - 1]), starts)
            for end in takewhile(lambda n: n == len(lines) or _is_prose(lines[n]), ends)
        )
        codes = ("".join(lines[start:end]) for start, end in spans)
        blocks = [Block("", code) for code in islice(filter(parsed, codes), 1)]
    printing = [block for block in blocks if _PRINTS.search(block.code)]
    whole = [block for block in printing if parsed(dedented(block.code))]
    reading = [block for block in whole if _READS.search(block.code)]
    return [replace(block, code=dedented(block.code)) for block in reading or whole]


def _is_prose(line: str) -> bool:
    return not line.strip() or bool(_PROSE.match(line) and not parsed(line))


def _unfenced(reply: str, defines: re.Pattern[str]) -> str:
    """The code in a reply that has prose before it and no fence."""
    reply = dedented(reply)
    starts = [0, *(found.start() for found in _CODE_START.finditer(reply))][:_MOST_CUTS]
    candidates = [reply[start:] for start in starts if defines.search(reply, start)]
    for candidate in candidates:
        if parsed(code := _up_to_the_damage(candidate, defines)):
            return code
    return candidates[-1] if candidates else reply


def _up_to_the_damage(code: str, defines: re.Pattern[str]) -> str:
    """Drop what follows the function, if that is prose or was cut off. The function stays whole."""
    if parsed(code) or not (definition := defines.search(code)):
        return code
    top_level = re.compile(r"^[^\s#)\]}]", re.M)
    cuts = [found.start() for found in top_level.finditer(code, definition.end())][:_MOST_CUTS]
    return next((code[:cut] for cut in reversed(cuts) if parsed(code[:cut])), code)


def _is_written(code: str, entry_point: str) -> bool:
    """Whether the code parses and its function is more than a header and a docstring."""
    if not (module := parsed(code)):
        return False
    for node in module.body:
        if isinstance(node, _DEFINITIONS) and node.name == entry_point:
            if not _does_nothing(node):
                return True
        elif entry_point in _Statement.of(node).binds:
            return True
    return False


def _grows_into(earlier: str, later: str) -> bool:
    """Whether the first is an outline: it has a gap marked in it, or lacks the result."""
    has_gap, has_result = (re.compile(each).search for each in (r"#\s*TODO", r"\b(return|yield)\b"))
    if has_gap(earlier) and not has_gap(later):
        return True
    return not has_result(earlier) and bool(has_result(later)) and not _has_effects(earlier)


def _has_effects(code: str) -> bool:
    """It may print, or change its arguments, and so be whole with no result."""
    nodes = ast.walk(parsed(code) or ast.Module([], []))
    return any(isinstance(each, ast.Call | ast.Subscript | ast.Attribute) for each in nodes)


def _does_nothing(node: ast.stmt) -> bool:
    match node:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return all(map(_does_nothing, node.body))
        case ast.Raise(exc=ast.expr() as raised):
            return ast.unparse(raised).startswith("NotImplemented")
    return isinstance(node, ast.Pass) or (
        isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    )


def _as_body(block: str, prompt: str) -> str | None:
    """The prompt with the block as the rest of its function, if that is what the block is."""
    if not re.search(r"\b(?:return|yield)\b", block):
        return None
    block = block.lstrip("\n")
    module = parsed(block)
    if module and any(isinstance(node, _DEFINITIONS) for node in module.body[-1:]):
        return None
    # Providers trim a reply, which takes the indentation of its first line alone.
    for body in (block, _indented(block, module), "    " + block):
        if body[0] in " \t" and parsed(code := prompt.rstrip("\n") + "\n" + body):
            return code
    return None


def _indented(block: str, module: ast.Module | None) -> str:
    """The later lines of a string stay as they are."""
    nodes = ast.walk(module) if module else ()
    strings = (each for each in nodes if isinstance(each, ast.Constant | ast.JoinedStr))
    inside = {n for each in strings for n in range(each.lineno, each.end_lineno or 0)}
    lines = enumerate(block.split("\n"))
    return "\n".join(
        line if n in inside or not line.strip() else f"    {line}" for n, line in lines
    )


def _with_helpers(
    code: str, others: list[list["_Statement"]], entry_point: str, prompt: str
) -> str:
    """Add the imports, helpers and constants that the code uses and other blocks define."""
    statements = _statements(code)
    bound = {name for each in statements for name in each.binds}
    used = {name for each in statements for name in each.uses}
    offered = [
        each
        for block in others
        for each in block
        if isinstance(each.node, _DEFINITIONS | _IMPORTS | ast.Assign | ast.AnnAssign)
        and not each.binds & bound
    ]
    needed = _closure(used - bound, offered)
    helpers = [each for each in offered if each.binds & needed]
    unknown = needed.difference(
        bound, dir(builtins), re.findall(r"\w+", prompt), *(each.binds for each in helpers)
    )
    unnamed = [e for block in others for e in _unnamed_imports(block, used, unknown, entry_point)]
    own = {ast.unparse(each.node) for each in statements}
    added = dict.fromkeys(ast.unparse(e.node) for e in unnamed if e not in helpers)
    texts = [*(each for each in added if each not in own), *(ast.unparse(e.node) for e in helpers)]
    # An import from __future__ has to stay first.
    texts.sort(key=lambda text: not text.startswith(_FUTURE))
    futures = (e.lines[-1] for e in statements if ast.unparse(e.node).startswith(_FUTURE))
    lines, top = code.split("\n"), max(futures, default=0)
    whole = "\n".join([*lines[:top], *texts, *lines[top:]])
    return whole if parsed(whole) else code


def _unnamed_imports(
    block: list["_Statement"], used: set[str], unknown: set[str], entry_point: str
) -> Iterator["_Statement"]:
    """Those that code can need though they bind no name that it lacks."""
    is_example = any(entry_point in each.uses for each in block)
    for each in block:
        match each.node:
            case ast.ImportFrom(module="__future__"):
                yield each
            case ast.ImportFrom(module=str(module), names=[ast.alias(name="*")]) if unknown:
                # A usage example may import the answer's own file.
                if not is_example or module.partition(".")[0] in sys.stdlib_module_names:
                    yield each
            case ast.Import(names=names) if each.binds <= used:
                if any("." in one.name and not one.asname for one in names):
                    yield each


def _without_demonstrations(code: str, entry_point: str) -> str:
    """Blank the top-level statements that exercise the function and that it does not need."""
    statements = _statements(code)
    needed = _closure({entry_point}, statements)
    suspect = {entry_point} | _TALKS_TO_A_USER | _TEST_RUNNERS
    dropped: set[_Statement] = set()
    while more := {
        each
        for each in statements
        if each not in dropped and each.is_demonstration(suspect, needed)
    }:
        dropped |= more
        suspect |= {name for each in more for name in each.binds} - needed
    still_used = {name for each in statements if each not in dropped for name in each.uses}
    abandoned = {name for each in dropped for name in each.uses} - still_used - needed
    dropped |= {each for each in statements if each.binds and each.binds <= abandoned}
    if not dropped:
        return code
    lines = code.split("\n")
    kept = {line for each in statements if each not in dropped for line in each.lines}
    for line in {line for each in dropped for line in each.lines} - kept:
        lines[line - 1] = ""
    return "\n".join(lines).rstrip() + "\n"


@dataclass(frozen=True, eq=False)
class _Statement:
    """A top-level statement, and the module's names that it binds and uses."""

    node: ast.stmt
    binds: frozenset[str]
    uses: frozenset[str]

    @classmethod
    def of(cls, node: ast.stmt) -> "_Statement":
        try:
            with warnings.catch_warnings(action="ignore"):
                table = symtable.symtable(ast.unparse(node), "answer.py", "exec")
        except (SyntaxError, ValueError, RecursionError):  # the judge will report it
            return cls(node, frozenset(), frozenset())
        binds = (each for each in table.get_symbols() if each.is_assigned() or each.is_imported())
        return cls(node, frozenset(each.get_name() for each in binds), frozenset(_globals(table)))

    @cached_property
    def changes(self) -> set[str]:
        """Names whose objects it alters, as `f.memo = {}` and `@f.register` do."""
        if isinstance(self.node, _DEFINITIONS):
            altered: list[ast.expr] = [
                each for each in self.node.decorator_list if not isinstance(each, ast.Name)
            ]
        else:
            parts = (
                each
                for each in ast.walk(self.node)
                if isinstance(each, ast.Attribute | ast.Subscript)
            )
            altered = [each for each in parts if isinstance(each.ctx, ast.Store)]
        roots = (re.match(r"(\w+)[.\[]", ast.unparse(each)) for each in altered)
        return {root[1] for root in roots if root and root[1] not in _TEST_RUNNERS}

    @property
    def lines(self) -> range:
        decorators = getattr(self.node, "decorator_list", [])
        first = min(each.lineno for each in [self.node, *decorators])
        return range(first, (self.node.end_lineno or first) + 1)

    def is_demonstration(self, suspect: set[str], needed: set[str]) -> bool:
        if isinstance(self.node, ast.Assert) or is_main_guard(self.node):
            return True
        own = self.binds if isinstance(self.node, ast.For) else set()
        return bool((self.uses - own) & suspect) and not (self.binds | self.changes) & needed


def is_main_guard(node: ast.AST) -> bool:
    match node:
        case ast.If(test=ast.Compare(ast.Name(id="__name__"), [ast.Eq()]), orelse=[]):
            return True
    return False


def _globals(table: symtable.SymbolTable) -> Iterator[str]:
    is_module = table.get_name() == "top"
    for symbol in table.get_symbols():
        if symbol.is_referenced() and (is_module or symbol.is_global()):
            yield symbol.get_name()
    for inner in table.get_children():
        yield from _globals(inner)


def _statements(code: str) -> list[_Statement]:
    module = parsed(code)
    return [_Statement.of(node) for node in module.body] if module else []


def _closure(names: set[str], statements: list[_Statement]) -> set[str]:
    """The names, and every name that their definitions use."""
    live = [each for each in statements if not is_main_guard(each.node)]
    needed = set(names)
    while (
        more := {
            name for each in live if (each.binds | each.changes) & needed for name in each.uses
        }
        - needed
    ):
        needed |= more
    return needed
