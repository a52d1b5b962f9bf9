"""The imports that an answer needs from its prompt and from the other blocks of its reply."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bench_pipeline.languages.profile import Syntax
from bench_pipeline.languages.source_text import Source, Statement

# As in Go, where code names a package only before a dot.
PACKAGE = re.compile(r'(?:(?<![\w.])(?P<alias>[\w.]++) ++)?"(?:[\w.-]+/)*?(?P<name>\w+)(?:/v\d+)?"')
_OF_PACKAGES = re.compile(r'import\s*(?:\(|(?:[\w.]+ +)?")')
_OF_A_MODULE = re.compile(r"""(import(?: type)?)\s([^"']+)\sfrom\s*(["'].*?["'])""")
_BRINGS_ALL = re.compile(r"\*|^#|^require|^using ")
_KEYWORDS = {"import", "use", "include", "require", "from", "as", "static", "std"}


class Import(NamedTuple):
    """One thing that is imported, since importing another thing twice can be an error."""

    text: str
    # What code calls it. One that has no name brings in many, or is there for its effect.
    names: frozenset[str] = frozenset()
    is_package: bool = False
    # The same with no name. In Rust, that still gives a trait's methods.
    nameless: str | None = None
    # The first name of its path, which the reply itself may define.
    root: str | None = None


def imports_in(source: Source) -> Iterator[Import]:
    for statement in (each for each in source.statements if each.kind == "import"):
        text = source.without_comments(statement).strip()
        if _OF_PACKAGES.match(text):
            yield from map(_package, PACKAGE.finditer(text.removeprefix("import")))
        elif of_a_module := _OF_A_MODULE.match(text):
            yield from _bindings(*of_a_module.groups())
        elif re.match(r"use\s[^;]*::", text):
            yield from map(_path, _paths(text[3:].partition(";")[0]))
        else:
            yield Import(text, frozenset() if _BRINGS_ALL.search(text) else _last_names(text))


def lacking_imports(
    chosen: Source,
    helpers: Sequence[Statement],
    others: Sequence[Source],
    prompt: Source,
    name: str,
    syntax: Syntax,
) -> Iterator[str]:
    """Only those that it may need, since an unused import can be an error, as can one that a usage
    example has of a test library or of the answer's own file."""
    code = [each for each in (*chosen.statements, *helpers) if each.kind != "import"]
    declared = {word for each in code for word in each.names}
    words = {word for each in code for word in each.words} - declared - {name}
    packages = words & packages_in(code)
    seen = {_plain(each.text) for each in imports_in(chosen)}
    have = {word for each in imports_in(chosen) for word in each.names}
    for source in (*others, prompt):
        is_example = source.mentions(name)
        for each in (e for e in imports_in(source) if _plain(e.text) not in seen):
            is_safe = each.root in declared or bool(
                re.match(syntax.safe_imports or "$^", each.text)
            )
            if not each.names:
                is_needed = source is prompt or is_safe or not is_example
            elif source is prompt:
                is_needed = have.isdisjoint(each.names)
            else:
                is_needed = bool((each.names - have) & (packages if each.is_package else words))
            if is_needed:
                have |= each.names
            elif not (each.nameless and is_safe):
                continue
            seen.add(_plain(each.text))
            yield each.text if is_needed else each.nameless or ""


def packages_in(statements: Sequence[Statement] | set[Statement]) -> set[str]:
    """Only before a dot is a word a package, and not a variable or a field of that name."""
    return {
        word
        for each in statements
        for word in each.words & set(re.findall(r"(?<!\w)(?<!\w\.)(\w++)\s*+\.", each.bare))
    }


def _plain(text: str) -> str:
    return re.sub(r"[\s;'\"]", "", text)


def _package(found: re.Match[str]) -> Import:
    names = {found["alias"] or found["name"]} - {"_", "."}
    return Import(f"import {found[0]}", frozenset(names), is_package=True)


def _bindings(keyword: str, clause: str, module: str) -> Iterator[Import]:
    """As in JavaScript."""
    outside, _, inside = clause.partition("{")
    for form, listed in (("{}", outside), ("{{ {} }}", inside.partition("}")[0])):
        for each in filter(None, map(str.strip, listed.split(","))):
            text = f"{keyword} {form.format(each)} from {module};"
            yield Import(text, frozenset(each.split()[-1:]))


def _paths(tree: str) -> Iterator[str]:
    """As in Rust, where `a::{b, c::{d}}` is `a::b` and `a::c::d`."""
    prefixes = [""]
    for part, mark in re.findall(r"([^{},]*)([{},]|\Z)", tree):
        path = prefixes[-1] + " ".join(part.split())
        if mark == "{":
            prefixes.append(path)
        elif part.strip():
            yield re.sub(r"::self\b", "", path)
        if mark == "}" and len(prefixes) > 1:
            prefixes.pop()


def _path(path: str) -> Import:
    target, _, alias = path.partition(" as ")
    steps = [each for each in target.split("::") if each not in ("", "self", "crate")] or [""]
    names = frozenset({alias or steps[-1]} - {"*", "_"})
    may_be_a_trait = steps[-1][:1].isupper()
    nameless = f"#[allow(unused_imports)] use {target} as _;" if may_be_a_trait else None
    return Import(f"use {path};", names, nameless=nameless, root=steps[0])


def _last_names(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"\b\w++(?!::|[./]\w)", text)) - _KEYWORDS
