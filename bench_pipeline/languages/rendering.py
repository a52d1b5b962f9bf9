"""A profile's templates: types, literals, signatures and whole programs."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from bench_pipeline.corpus.signatures import Signature, Type
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text
from bench_pipeline.languages.profile import DEFAULT_LITERALS, PROFILE_FILE, Profile

TEMPLATES = {
    "signature.j2": "The opening of the function, which prompts show and a completion continues. "
    "It gets `signature`, with its `name`, `parameters` (pairs of name and type) and `returns`.",
    "calls.j2": "The whole program. It gets `answer`, `signature`, `prompt`, `mark` and `calls`, "
    "each with its `text` and `args`. For each call it prints a line: `mark`, then the result as "
    "JSON. Control characters other than a newline may stay raw in strings. `mark` contains `@`, "
    "so keep it out of strings that interpolate. With `[assertions]`, `signature` may be none, and "
    "any type must then print. If a call has `expected`, print that expression instead.",
    "tests.j2": "Optional. The whole program, for tests that must be compiled with the answer. It "
    "gets `answer` and `tests`, whose `main` has been renamed to `tests_main`. It prints `proof` "
    "after the last test.",
}
_MISTAKES = (jinja2.TemplateError, TypeError, ValueError, ArithmeticError, RecursionError)
_ZERO: dict[str, Any] = {"int": 0, "float": 0.0, "bool": False, "str": "", "list": [], "dict": {}}


def zero(kind: Type) -> Any:
    return _ZERO.get(kind.kind)


def nested(kind: Type) -> Iterator[Type]:
    """The type and those within it, innermost first."""
    if kind.item:
        yield from nested(kind.item)
    yield kind


def _quoted(text: str, control: str = "\\u%04x") -> str:
    """In double quotes, as in JSON. `control` spells the characters that have no short escape."""
    special = re.compile(r'["\\\n\r\t]|([\x00-\x1f\x7f])')
    return (
        '"'
        + special.sub(lambda m: control % ord(m[1]) if m[1] else json.dumps(m[0])[1:-1], text)
        + '"'
    )


def _decimal(number: float) -> str:
    """A float with no exponent, for languages that have none."""
    text = format(Decimal(repr(number)), "f")
    return text if "." in text else f"{text}.0"


@cache
def _environment(folder: Path) -> jinja2.Environment:
    # These make source code, not pages, so nothing is escaped unless a template says how.
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(
            lambda name: read_text(folder / name) if (folder / name).exists() else None
        ),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters |= {"quoted": _quoted, "decimal": _decimal}
    return environment


@cache
def _snippet(folder: Path, text: str) -> jinja2.Template:
    return _environment(folder).from_string(text)


class Renderer:
    def __init__(self, profile: Profile, folder: Path) -> None:
        self._types = {str(kind): text for kind, text in profile.types.items()}
        self._literals = DEFAULT_LITERALS | profile.literals
        self._example_literals = self._literals | profile.example_literals
        self._call = profile.syntax.call
        self.folder = folder

    def snippet(self, text: str, **values: Any) -> str:
        try:
            return _snippet(self.folder, text).render(values)
        except _MISTAKES as error:
            raise InputError.at(self.folder / PROFILE_FILE, None, f"in {text!r}: {error}") from None

    def has(self, template: str) -> bool:
        return (self.folder / template).is_file()

    def template(self, name: str, **values: Any) -> str:
        helpers = {"spelt": self.type, "nested": nested}
        try:
            return _environment(self.folder).get_template(name).render(helpers | values)
        except jinja2.TemplateNotFound:
            raise InputError.at(
                self.folder / name, None, "this template is missing. docs/formats.md describes it."
            ) from None
        except _MISTAKES as error:
            raise InputError.at(
                self.folder / name, getattr(error, "lineno", None), str(error)
            ) from None

    def lacks(self, signature: Signature) -> str | None:
        """The first kind of type in the signature that the language does not have."""
        types = [signature.returns, *(kind for _, kind in signature.parameters)]
        kinds = (inner.kind for kind in types for inner in nested(kind))
        return next((kind for kind in kinds if kind not in self._types), None)

    def type(self, kind: Type) -> str:
        item = self.type(kind.item) if kind.item else None
        return self.snippet(self._types[kind.kind], item=item)

    def literal(self, value: Any, kind: Type, for_example: bool = False) -> str:
        name = kind.kind if kind.kind != "optional" else "none" if value is None else "some"
        parts: dict[str, Any] = {"value": value, "type": self.type(kind)}
        if item := kind.item:
            if name == "list":
                parts["items"] = [self.literal(each, item, for_example) for each in value]
            elif name == "dict":
                parts["pairs"] = [
                    (
                        self.literal(key, Type("str"), for_example),
                        self.literal(each, item, for_example),
                    )
                    for key, each in value.items()
                ]
            else:
                parts["item"] = self.literal(
                    zero(item) if value is None else value, item, for_example
                )
        return self.snippet(
            (self._example_literals if for_example else self._literals)[name], **parts
        )

    def call(
        self, signature: Signature, args: list[Any], for_example: bool = False
    ) -> dict[str, Any]:
        typed = zip(args, signature.parameters, strict=True)
        literals = [self.literal(value, kind, for_example) for value, (_, kind) in typed]
        return {"args": literals, "text": self.called(signature.name, literals)}

    def called(self, name: str, args: list[str]) -> str:
        return self.snippet(self._call, name=name, args=args)
