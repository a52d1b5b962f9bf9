"""Taking out what a reply runs only to show its function off, and nothing that the rest needs."""

import re
from collections import defaultdict
from collections.abc import Iterable

from bench_pipeline.languages.imports import PACKAGE, imports_in, packages_in
from bench_pipeline.languages.profile import Syntax
from bench_pipeline.languages.source_text import Source, Statement

_OWN_MAIN = "bench_demonstration"
_CALL_OF_MAIN = r"(?<![\w.])main(?=\s*\()"
_PACKAGE = re.compile(rf"(?:import +)?{PACKAGE.pattern};?")
_UNSET = re.compile(r"(?:let|var|local) [^(\n]*+\s*")
_TEST_LIBRARY = re.compile(r"require\W+(?:minitest|rspec|test/unit)\b")
_OF_TEST_LIBRARIES = frozenset({"Minitest", "MiniTest", "RSpec", "Test", "describe"})
_IMPORT_WORDS = {"import", "from", "as", "type", "require", "require_relative"}


def without_demonstrations(code: str, entry_point: str, syntax: Syntax) -> str:
    source = Source(code, syntax)
    own = [each for each in source.statements if entry_point in each.names]
    others = [each for each in source.statements if each not in own]
    if not own:  # such as a method, whose class runs nothing unasked
        own = [each for each in others if each.kind == "definition"]
        others = [each for each in others if each.kind != "definition"]
    needed = _reached(own, [each for each in others if entry_point not in each.calls])
    shown = _showing(others, {entry_point, "main"}, needed)
    shown -= _reached(own, [*_could_help(shown, source), *(e for e in others if e not in shown)])
    if syntax.has_main or syntax.has_classes:
        # Methods and types stay, for the compiler may need one that no other code names.
        functions = {e for e in shown if any(map(Source(e.text, syntax).definition, e.names))}
        spare = {each for each in shown if each.kind == "action"} | functions
        rest = [each for each in source.statements if each not in spare]
        return _without(source, spare - _reached(rest, functions))
    kept = [each for each in source.statements if each not in shown]
    # A value that only a demonstration uses may read input, or load a library that is not there.
    roots = [e for e in kept if e.kind == "definition" or (e.kind == "value" and not e.names)]
    # Such as a loop that fills the function's table.
    state = _names_of(
        each for each in needed if each.kind == "value" or _UNSET.fullmatch(each.bare)
    )
    setting_up = [each for each in _showing(kept, state, needed) if each.kind == "action"]
    used = _reached([*own, *roots, *setting_up], kept)
    idle = [each for each in kept if each.kind == "value" and each not in used]
    gone = {*shown, *idle, *_showing(kept, _names_of(idle), used)}
    words = {
        word for each in kept if each not in gone and each.kind != "import" for word in each.words
    }
    bound = ((each, _given_by(each)) for each in kept if each.kind == "import")
    return source.without({*gone, *(each for each, names in bound if names and not names & words)})


def _given_by(imported: Statement) -> frozenset[str]:
    """Ruby's `require` names nothing, and a test library may be missing or run on exit."""
    is_for_tests = _TEST_LIBRARY.match(imported.text)
    return _OF_TEST_LIBRARIES if is_for_tests else imported.words - _IMPORT_WORDS


def _could_help(shown: set[Statement], source: Source) -> list[Statement]:
    """A helper may call the function back. A result is never called, and `.test` is a method."""
    called = {name for each in source.statements for name in each.calls}
    methods = set(re.findall(r"(?<!\.)\.(\w+)", source.bare))
    return [e for e in shown if (e.kind == "definition" or e.names & called) and e.names - methods]


def _reached(roots: Iterable[Statement], among: Iterable[Statement]) -> set[Statement]:
    declaring = defaultdict(list)
    for each in among:
        for name in each.names:
            declaring[name].append(each)
    found, waiting = set(), [*roots]
    while waiting:
        if (statement := waiting.pop()) not in found:
            found.add(statement)
            waiting += [each for word in statement.words for each in declaring.pop(word, ())]
    return found


def _showing(
    statements: list[Statement], names: set[str], needed: set[Statement]
) -> set[Statement]:
    """Those that use one of the names, or anything that such a statement declares."""
    using = defaultdict(list)
    for each in (e for e in statements if e not in needed and e.kind != "import"):
        # Setting a property, such as a function's cache, shows nothing unless it calls something.
        is_setting = each.kind != "action" and not each.names
        for word in each.calls if is_setting else each.words:
            using[word].append(each)
    found: set[Statement] = set()
    waiting = [*names]
    while waiting:
        new = set(using.pop(waiting.pop(), ())) - found
        found |= new
        waiting += _names_of(new)
    return {each for each in found if each.names or each.kind != "definition"}


def _names_of(statements: Iterable[Statement]) -> set[str]:
    return {name for each in statements for name in each.names}


def without_own_main(code: str, prompt: str, syntax: Syntax) -> str:
    """Removed, so that a mistake in it costs nothing. Renamed, if other code calls it."""
    source = Source(code, syntax)
    mains = {each for each in source.statements if "main" in each.names}
    if any("main" in each.calls for each in source.statements if each not in mains):
        source, mains = Source(source.rewritten(_CALL_OF_MAIN, _OWN_MAIN), syntax), set()
    return _without(source, mains, _packages_of(prompt, syntax))


def without_unused_packages(code: str, prompt: str, syntax: Syntax) -> str:
    return _without(Source(code, syntax), set(), _packages_of(prompt, syntax))


def _packages_of(prompt: str, syntax: Syntax) -> set[str]:
    """MultiPL-E's prompts import packages for their tests, and answers copy those lines."""
    copied = (each.names for each in imports_in(Source(prompt, syntax)) if each.is_package)
    return {name for names in copied for name in names}


def _without(source: Source, spare: set[Statement], packages: Iterable[str] = ()) -> str:
    """Nor their packages, or these, that the rest does not use: that can be an error."""
    # A profile need not say what its imports look like.
    imports = {e for e in source.statements if e.kind == "import" or e.bare.startswith("import")}
    orphans = {*packages, *packages_in(spare)} - packages_in(
        set(source.statements) - imports - spare
    )

    def unless_orphan(package: re.Match[str]) -> str:
        return "" if (package["alias"] or package["name"]) in orphans else package[0]

    def kept(statement: Statement) -> str:
        if statement in spare:
            return "\n" * statement.text.count("\n")
        return (
            _PACKAGE.sub(unless_orphan, statement.text) if statement in imports else statement.text
        )

    start = source.statements[0].start if source.statements else len(source.text)
    return source.text[:start] + "".join(map(kept, source.statements))
