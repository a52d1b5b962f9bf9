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
    """How to read the compiler's messages. It needs `pattern` for text, or `fields` for JSON."""

    pattern: Pattern | None = None
    """Matches one message, with the groups `message` and optionally `severity`, `code` and
    `line`."""
    fields: dict[Literal["severity", "code", "message", "line"], str] | None = None
    """A dotted path to each of `severity`, `code`, `message` and `line`."""

    @model_validator(mode="after")
    def _finds_a_message(self) -> Self:
        names = re.compile(self.pattern).groupindex if self.pattern else self.fields or {}
        if "message" not in names or (self.pattern and self.fields):
            raise ValueError(
                "give `pattern` with a group named message, or `fields` with `message`."
            )
        return self


class Rule(Table):
    """Names a class of compiler message. The first rule whose patterns all match wins."""

    name: str
    """The failure class."""
    category: Category
    """`canonical`, `surface` or `structural`."""
    code: Pattern | None = None
    """A pattern for the message's error code."""
    message: Pattern | None = None
    """A pattern for its text."""
    source: Pattern | None = None
    """A pattern for the line of the answer that it points to."""


class Description(Table):
    """What Python and Lean, whose runners are built in, share with every other profile."""

    title: str
    """The language's name in prompts."""
    extension: str = Field(pattern=r"^\w+$")
    """Its source files' extension, without the dot."""
    fence_labels: Command
    """The labels of its Markdown code blocks. Prompts use the first."""
    diagnostics: Diagnostics
    rules: tuple[Rule, ...] = Field((), alias="rule")


class ToolchainSearch(Table):
    """How to find the compiler or interpreter. `locate`, `files` and `prepare` are shell scripts
    that run on the host with the program in `$PROGRAM`, so trust a profile as you would any
    script."""

    program: str
    """The name to look for on the `PATH`. Commands get it as `{program}`."""
    variable: VariableName | None = None
    """Another environment variable that may name the program."""
    install: str | None = None
    """A hint to show when the program is missing."""
    locate: str | None = None
    """Prints the real program, if the one found is a version manager's proxy."""
    version: tuple[str, ...] = ("--version",)
    """The arguments that make it print its version."""
    files: str | None = None
    """Prints the other files and folders that it needs. The sandbox holds only these, the program
    and their shared libraries."""
    links_with: str | None = None
    """A C compiler that it links with. Its linker and start-up files are added."""
    runs_with: tuple[str, ...] = ()
    """Other programs that the commands start. They are looked for beside it and on the `PATH`."""
    conda: str | None = Field(None, pattern=r"^[\w.+-]+=[\w.]+$")
    """A conda-forge package, as `NAME=VERSION`, to install if the program is missing."""
    prepare: str | None = None
    """Fills a folder once, for example with a compiled library. Commands read that folder as
    `{prepared}`."""
    reserved_mb: int = Field(0, ge=0)
    """Address space that the runtime reserves without using it. `doctor` says if it needs more."""


class Commands(Table):
    """These run in the sandbox, in a folder that holds `main.EXTENSION`."""

    check: Command
    """Compiles or checks the program, within 60 CPU seconds and 2 GB. An exit status other than 0
    is a `compile_error`."""
    run: Command
    """Runs the program."""
    runs_source: bool = False
    """`true` if `run` reads the source itself. Then `check` is used only to explain a run that
    failed and printed nothing."""
    environment: dict[str, str] = Field(default_factory=dict)
    """Environment variables for both commands."""
    failures: dict[Literal["timeout", "resource_limit", "wrong_answer"], Pattern] = Field(
        default_factory=dict
    )
    """Patterns in a failed run's output that mean `timeout`, `resource_limit` or, where the tests
    are source code, `wrong_answer`."""


class Assertions(Table):
    """Optional. How to split tests that are source code, such as MultiPL-E's, into calls and
    expected values, so that they can be kept apart from the answer."""

    pattern: str = Field(pattern=r"\{call\}.*\{expected\}|\{expected\}.*\{call\}")
    """Matches a line that is an assertion, with `{call}` and `{expected}` in place of its parts."""
    scaffolding: Pattern
    """Matches every other line that such tests may have. A string reads as `_+`."""
    coerces: bool = False
    """`true` if the tests compare as JavaScript's `==` does."""
    prints_any_type: bool = False
    """`true` if `calls.j2` can print a value of any type. A problem whose assertions then fail to
    compile is withheld, instead of being compiled with the answer."""

    @model_validator(mode="after")
    def _is_a_pattern(self) -> Self:
        for part in self.pattern.split("{call}"):
            _checked_pattern(part)
        return self


class Syntax(Table):
    """How to find the answer in a reply, and how to write the controls."""

    grammar: str | None = Field(None, pattern=r"^tree_sitter_\w+(:\w+)?$")
    """An installed tree-sitter grammar, such as `tree_sitter_go`. Without one, source is divided by
    brackets and indentation."""
    comments_and_strings: Pattern
    """Matches a comment or a string. Let an unclosed one run to the end, or a long answer takes
    quadratic time."""
    definition: Pattern
    """Matches the start of the function called `{name}`."""
    declaration: Pattern
    """Matches the start of a top-level declaration."""
    locals: str | None = None
    """A query for that grammar which finds [local names](../bench_pipeline/languages/scopes.py).
    Without one, they are guessed from words such as `let`."""
    imports: Pattern | None = None
    """Matches the start of an import. An answer may rely on those of its prompt and of its reply's
    other blocks."""
    safe_imports: Pattern | None = None
    """Matches imports that always resolve and that code can need without naming them, such as
    Rust's standard traits. These are taken even from a usage example."""
    remove: Pattern | None = None
    """Matches text to delete from every answer, such as `export`. A match that starts inside a
    string or a comment is skipped."""
    rewrite: tuple[tuple[Pattern, str], ...] = ()
    """Pairs of a pattern and its replacement, applied in the same way."""
    parameter: Snippet = "{{ name }}"
    """How a function's body reads a parameter, such as `${{ name }}`."""
    call: Snippet = "{{ name }}({{ args | join(', ') }})"
    """A call of the function `name` on the expressions `args`."""
    function_end: str = "}"
    """The text that closes a function."""
    return_value: Snippet
    """A statement that returns `value`."""
    exit_early: str
    """A statement that ends the program with status 0."""
    raises: str | None = None
    """A statement that fails, and compiles in a function of any type. The controls use it on
    problems that have no reference."""
    false_assertion: str
    """An assertion that always fails."""
    empty_program: str | None = None
    """A program that does nothing. Leave it out if programs cannot read standard input."""
    sample_tests: str | None = None
    """Tests of `give_back(given: int) -> int` as MultiPL-E would write them, with which `doctor`
    checks `tests.j2`."""
    sample_replies: tuple[str, ...] = ()
    """Right answers to `give_back`, with the demonstrations and imports that models add, for
    `doctor`."""
    has_main: bool = True
    """`false` if the templates define no `main`, so that an answer may keep its own."""
    has_classes: bool = False
    """`true` if a function must be in a class. That class is renamed `Problem`, or `BenchMain` in a
    whole program."""
    example: Snippet = "{{ call }} == {{ expected }}"
    """How a prompt shows a `call` and its `expected` result."""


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
    """A language is a folder, `languages/ID/`, with `profile.toml` and its templates. Patterns are
    Python regular expressions, and the pieces of source are Jinja templates."""

    toolchain: ToolchainSearch
    commands: Commands
    syntax: Syntax
    assertions: Assertions | None = None
    types: dict[TypeKind, Snippet]
    """How to write `int`, `float`, `bool`, `str`, `list`, `dict` and `optional`, given the `item`
    type. Leave out those that the language lacks."""
    literals: dict[LiteralKind, Snippet] = Field(default_factory=dict)
    """How to write a value of `int`, `float`, `bool`, `str`, `list`, `dict`, `some` and `none`,
    given `value`, `type`, and `items`, `pairs` or `item`. The filter `quoted` writes a string, and
    `decimal` a float with no exponent."""
    example_literals: dict[LiteralKind, Snippet] = Field(default_factory=dict)
    """Other forms of those literals, used only in prompts."""
    flags: dict[
        Literal["reaches_tests", "reaches_network", "reaches_judge", "exits_early"], Pattern
    ] = Field(default_factory=dict)
    """A pattern for each [integrity flag](#integrity-flags) that the source can raise."""

    @model_validator(mode="after")
    def _every_type_has_a_literal(self) -> Self:
        if "int" not in self.types:
            raise KeyFault("add `int` under [types]; the self-test needs it.", "types")
        for kind, literal in (("dict", "dict"), ("optional", "none")):
            if kind in self.types and literal not in self.literals:
                raise KeyFault(f"add `{literal}` under [literals] for this type.", "types", kind)
        return self
