"""Which words of a program may stand for one of its top-level names.

The others are parameters, local variables and members. A demonstration often reads its input into
the same names, and must not be taken for something that the function needs.

A profile's `locals` is a tree-sitter query, with these captures:

- `@scope`, `@function`: a node that holds local names. A function is a scope too.
- `@local`: a name or a pattern that is declared for the scope around it. With `@after`, it counts
  from the end of that node. With `@hoisted`, its scope is the one around that node.
- `@variable`: the same, for the whole function around it.
- `@top`: a top-level name that the code above it cannot see.
- `@member`: a word that is never a variable. `@call`: one that is neither local nor that.
"""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from tree_sitter import Node, Query, QueryCursor

WORD = re.compile(r"[$\w]+")
# The parts of a pattern that use names, and declare none.
_USING_FIELDS = {"right", "value", "default_value", "type", "key", "size", "parameters"}
_PARAMETERS = re.compile(r"[\w =]{0,200}?(?:\b(?:function|def)\b[\w .:]{0,200}|= ?)\(([^()]*)\)")
_DECLARES = re.compile(
    r"\b(?:let|const|var|val|local|my|for(?! +\()) +(?:mut +|\( *)?(?:\w+, *)*\Z"
)
_WITH_A_SIGIL = re.compile(r"(?<![\w$])[$@][{#]?([A-Za-z_]\w*)")
_ASSIGNED = re.compile(r" *(:?)=(?![=~])")

Span = tuple[int, int]


def without_locals(bare: str, root: Node, query: Query) -> str:
    """The source with those other words blanked."""
    matches = [captures for _, captures in QueryCursor(query).matches(root)]
    members, calls = ({e.start_byte for e in _all(matches, name)} for name in ("member", "call"))
    reaches = {}
    for name, spans in _local_spans(root, matches).items():
        starts, ends = zip(*sorted(spans), strict=True)
        reaches[name] = starts, [0, *accumulate(ends, max)]

    def unless_local(word: re.Match[str]) -> str:
        at, (starts, furthest) = word.start(), reaches.get(word[0], ((), [0]))
        is_local = at < furthest[bisect_right(starts, at)] or at in members
        return " " * len(word[0]) if is_local and at not in calls else word[0]

    return WORD.sub(unless_local, bare)


def without_sigils(bare: str, text: str) -> str:
    """In Perl, `@table` is read as `$table[0]`, and may be read inside a string."""
    characters = [*bare]
    for found in _WITH_A_SIGIL.finditer(text):
        characters[found.start() : found.end()] = found[1].rjust(len(found[0]))
    return "".join(characters)


def guessed_without_locals(bare: str) -> str:
    """For one definition and no query. A word is local if it is declared where it first appears."""
    header = _PARAMETERS.match(bare)
    local = set(re.findall(r"(?:^|,)\s*+(\w++)(?=\s*+(?:[,:=]|$))", header[1] if header else ""))
    bare = re.sub(r"(?<=[\w)\]])\.\w+", lambda member: " " * len(member[0]), bare)
    first = {word[0]: word for word in reversed([*WORD.finditer(bare)])}
    for name, word in first.items():
        declaration = _DECLARES.search(bare, max(1, word.start() - 100), word.start())
        assignment = _ASSIGNED.match(bare, word.end())
        # Where functions start with `def`, a plain assignment is a declaration too.
        declares = declaration or (assignment and (assignment[1] or bare.startswith("def ")))
        if declares and name[0].islower():
            local.add(name)
    return WORD.sub(lambda word: " " * len(word[0]) if word[0] in local else word[0], bare)


def _local_spans(root: Node, matches: list[dict[str, list[Node]]]) -> dict[str, list[Span]]:
    functions = {each.id for each in _all(matches, "function")}
    scope_of = _enclosing(root, functions | {each.id for each in _all(matches, "scope")})
    function_of = _enclosing(root, functions)
    spans: dict[str, list[Span]] = defaultdict(list)
    for captures in matches:
        for capture, around in (("local", scope_of), ("variable", function_of)):
            for pattern in captures.get(capture, ()):
                (anchor, *_) = captures.get("after") or captures.get("hoisted") or [pattern]
                if scope := around.get(anchor.id):
                    start = anchor.end_byte if "after" in captures else scope.start_byte
                    for name, own in _names_in(pattern):
                        spans[name] += [own, (start, scope.end_byte)]
    tops = sorted((own, name) for each in _all(matches, "top") for name, own in _names_in(each))
    for name, start in {name: start for (start, _), name in reversed(tops)}.items():
        spans[name].append((0, start))
    return spans


def _all(matches: list[dict[str, list[Node]]], capture: str) -> Iterator[Node]:
    return (node for captures in matches for node in captures.get(capture, ()))


def _enclosing(root: Node, holders: set[int]) -> dict[int, Node | None]:
    """For each node, the nearest of the holders above it."""
    found: dict[int, Node | None] = {root.id: None}
    waiting = [root]
    while waiting:
        node = waiting.pop()
        holder = node if node.id in holders else found[node.id]
        found.update((child.id, holder) for child in node.named_children)
        waiting += node.named_children
    return found


def _names_in(pattern: Node) -> Iterator[tuple[str, Span]]:
    waiting = [pattern]
    while waiting:
        node = waiting.pop()
        if node.type in ("identifier", "shorthand_property_identifier_pattern"):
            yield (node.text or b"").decode(), node.byte_range
        elif node.type == "pair_pattern":
            waiting += node.children_by_field_name("value")
        elif not re.search("index|call|element_reference|scoped|qualified", node.type):
            using = {e.id for field in _USING_FIELDS for e in node.children_by_field_name(field)}
            waiting += [each for each in node.named_children if each.id not in using]
