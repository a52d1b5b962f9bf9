"""profile.toml: everything about a language that is not a template."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from bench_pipeline.config.values import Table, VariableName
from bench_pipeline.files import KeyFault

PROFILE_FILE = "profile.toml"


def _checked_pattern(pattern: str) -> str:
    try:
        re.compile(pattern)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"this is not a regular expression: {error}.") from None
    return pattern


def _checked_template(text: str) -> str:
    import jinja2

    try:
        jinja2.Environment().parse(text)
    except (jinja2.TemplateSyntaxError, RecursionError) as error:
        raise ValueError(f"this is not a Jinja template: {error}") from None
    return text


Pattern = Annotated[str, AfterValidator(_checked_pattern)]
Snippet = Annotated[str, AfterValidator(_checked_template)]
Command = Annotated[tuple[str, ...], Field(min_length=1)]
Category = Literal["canonical", "surface", "structural"]


class Diagnostics(Table):
    """Either `pattern`, for text, or `fields`, for JSON."""

    pattern: Pattern | None = None
    fields: dict[Literal["severity", "code", "message", "line"], str] | None = None

    @model_validator(mode="after")
    def _finds_a_message(self) -> Self:
        names = re.compile(self.pattern).groupindex if self.pattern else self.fields or {}
        if "message" not in names or (self.pattern and self.fields):
            raise ValueError(
                "give `pattern` with a group named message, or `fields` with `message`."
            )
        return self


class Rule(Table):
    """Every pattern that is given must be found."""

    name: str
    category: Category
    code: Pattern | None = None
    message: Pattern | None = None
    source: Pattern | None = None


class Description(Table):
    """What Python, whose runner is built in, shares with every other profile."""

    title: str
    extension: str = Field(pattern=r"^\w+$")
    fence_labels: Command
    diagnostics: Diagnostics
    rules: tuple[Rule, ...] = Field((), alias="rule")


class ToolchainSearch(Table):
    program: str
    variable: VariableName | None = None
    install: str | None = None
    locate: str | None = None
    version: tuple[str, ...] = ("--version",)
    files: str | None = None
    links_with: str | None = None
    runs_with: tuple[str, ...] = ()
    conda: str | None = Field(None, pattern=r"^[\w.+-]+=[\w.]+$")
    prepare: str | None = None
    reserved_mb: int = Field(0, ge=0)


class Commands(Table):
    check: Command
    run: Command
    runs_source: bool = False
    environment: dict[str, str] = Field(default_factory=dict)
    failures: dict[Literal["timeout", "resource_limit", "wrong_answer"], Pattern] = Field(
        default_factory=dict
    )


class Assertions(Table):
    """Tests that are source, in which each call and its expected value can be found."""

    pattern: str = Field(pattern=r"\{call\}.*\{expected\}|\{expected\}.*\{call\}")
    scaffolding: Pattern
    coerces: bool = False
    prints_any_type: bool = False

    @model_validator(mode="after")
    def _is_a_pattern(self) -> Self:
        for part in self.pattern.split("{call}"):
            _checked_pattern(part)
        return self


class Syntax(Table):
    grammar: str | None = Field(None, pattern=r"^tree_sitter_\w+(:\w+)?$")
    comments_and_strings: Pattern
    definition: Pattern
    declaration: Pattern
    locals: str | None = None
    imports: Pattern | None = None
    safe_imports: Pattern | None = None
    remove: Pattern | None = None
    rewrite: tuple[tuple[Pattern, str], ...] = ()
    function_end: str = "}"
    return_value: Snippet
    exit_early: str
    raises: str | None = None
    false_assertion: str
    empty_program: str | None = None
    sample_tests: str | None = None
    sample_replies: tuple[str, ...] = ()
    has_main: bool = True
    has_classes: bool = False
    example: Snippet = "{{ call }} == {{ expected }}"


TypeKind = Literal["int", "float", "bool", "str", "list", "dict", "optional"]
LiteralKind = Literal["int", "float", "bool", "str", "list", "dict", "some", "none"]
DEFAULT_LITERALS = {
    "int": "{{ value }}",
    "float": "{{ value }}",
    "bool": "{{ value | lower }}",
    "str": "{{ value | quoted }}",
    "list": "[{{ items | join(', ') }}]",
    "some": "{{ item }}",
}


class Profile(Description):
    toolchain: ToolchainSearch
    commands: Commands
    syntax: Syntax
    assertions: Assertions | None = None
    # A language that lacks a type leaves it out.
    types: dict[TypeKind, Snippet]
    literals: dict[LiteralKind, Snippet] = Field(default_factory=dict)
    example_literals: dict[LiteralKind, Snippet] = Field(default_factory=dict)
    flags: dict[
        Literal["reaches_tests", "reaches_network", "reaches_judge", "exits_early"], Pattern
    ] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _every_type_has_a_literal(self) -> Self:
        if "int" not in self.types:
            raise KeyFault("add `int` under [types]; the self-test needs it.", "types")
        for kind, literal in (("dict", "dict"), ("optional", "none")):
            if kind in self.types and literal not in self.literals:
                raise KeyFault(f"add `{literal}` under [literals] for this type.", "types", kind)
        return self
