"""[entry.agent]: the program that the `command` harness runs, and what it is granted."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, model_validator

from bench_pipeline.config.placeholders import placeholders, unknown_placeholder
from bench_pipeline.config.presets import Recipe
from bench_pipeline.config.values import FilePath, Table, VariableName, one_of
from bench_pipeline.files import KeyFault

_Format = Literal["claude-code", "codex", "aider", "mini-swe-agent"]
PLACEHOLDERS = ("prompt", "prompt_file", "file", "transcript", "model", "max_cost_usd")
_PORTS = {"http": 80, "https": 443}


class Address(NamedTuple):
    host: str
    port: int


def _checked_address(text: str) -> str:
    found = re.fullmatch(r"[a-z0-9]([a-z0-9._-]*[a-z0-9])?:(\d{1,5})", text.strip().lower())
    if not found or not 0 < int(found[2]) < 65536:
        raise ValueError('write each as one host and its port, such as "api.openai.com:443".')
    return found[0]


def _words(command: object) -> object:
    if isinstance(command, str):
        raise ValueError('write the command as a list, such as ["mini", "-t", "{{prompt}}"].')
    return command


class Agent(Table):
    """The [program](agents.md) that the `command` harness runs, and what it may access."""

    preset: Annotated[_Format, BeforeValidator(one_of("preset", get_args(_Format)))] | None = None
    """A known program: `claude-code`, `codex`, `aider` or `mini-swe-agent`."""
    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = ()
    """The program and its arguments, as a list; no shell reads them. With a preset, give the
    program's path and any extra flags. A `./` path is relative to bench.toml, and that file is
    mounted and becomes part of the digest. The placeholders are `{{prompt}}` (an argument of its
    own, of up to 131,000 bytes), `{{prompt_file}}`, `{{file}}` (the answer's file, or `.` for a
    repository), `{{transcript}}` (where to write a report), `{{model}}` and `{{max_cost_usd}}`.
    With neither prompt placeholder, the task is on standard input."""
    version: str | None = None
    """The agent's version, which is part of the digest. A preset reads it from the program.
    Otherwise, change it when you upgrade the agent, or the old answers are reused."""
    transcript: (
        Annotated[_Format, BeforeValidator(one_of("transcript format", get_args(_Format)))] | None
    ) = None
    """The format of the agent's report, named like a preset. Without it, tokens and cost are
    unknown."""
    network: tuple[Annotated[str, AfterValidator(_checked_address)], ...] = Field((), max_length=64)
    """Each `host:port` that the agent may reach over TCP, by name or IPv4 address."""
    env: dict[VariableName, str] = Field(default_factory=dict)
    """Environment variables to set. Only their digest is published."""
    pass_env: tuple[VariableName, ...] = ()
    """Environment variables to pass on, such as a key. Their values are replaced by `[key]` in
    whatever is stored."""
    mounts: tuple[FilePath, ...] = ()
    """Extra files and folders that the agent may read. Their content is part of the digest."""
    timeout_s: float = Field(600.0, gt=0, le=86400)
    """The wall time for one sample. The agent is then stopped, and its work is graded as it
    stands."""
    max_cost_usd: float | None = Field(None, gt=0)
    """The most that one sample may cost. Budgets reserve this much, but only the agent can enforce
    it."""

    _folder: Path = PrivateAttr()

    def model_post_init(self, context: Any) -> None:
        self._folder = Path((context or {}).get("folder", ""))

    @property
    def addresses(self) -> list[Address]:
        parts = (each.rpartition(":") for each in sorted(set(self.network)))
        return [Address(host, int(port)) for host, _, port in parts]

    @property
    def own_files(self) -> dict[str, Path]:
        """The words of the command that are paths from bench.toml, such as a script."""
        program = self.command[0]
        words = [word for word in self.command[1:] if word.startswith(("./", "../"))]
        words += [program] if "/" in program and not program.startswith(("/", "~")) else []
        return {word: path for word in words if (path := self._folder / word).is_file()}

    def following(self, recipe: Recipe, url: str | None) -> Self:
        """With all that its preset stands for. What it sets itself is added, or wins."""
        program, *more = self.command or recipe.command[:1]
        network = self.network
        if url:
            parts = urlsplit(url)
            network += (f"{parts.hostname}:{parts.port or _PORTS[parts.scheme]}",)
        whole = {
            "command": (program, *recipe.command[1:], *more),
            "transcript": self.preset,
            "network": network,
            "env": recipe.env | self.env,
        }
        return self.model_copy(update=whole)

    def uses(self, placeholder: str) -> bool:
        return any(placeholder in placeholders(word) for word in self.command)

    @model_validator(mode="after")
    def _command_is_whole(self) -> Self:
        if not (self.command or self.preset):
            raise KeyFault('it names no program. Add preset = "codex" or the like, or a `command`.')
        if self.preset and self.transcript:
            raise KeyFault("a preset knows its program's format. Remove this.", "transcript")
        if self.preset and self.command and self.command[0].startswith("-"):
            raise KeyFault("a command starts with its program, also with a preset.", "command")
        for word in self.command:
            if fault := unknown_placeholder(word, PLACEHOLDERS):
                raise KeyFault(fault, "command")
            is_alone = re.fullmatch(r"(--[\w-]+=)?\{\{[\w\s]+\}\}", word)
            if "prompt" in placeholders(word) and not is_alone:
                fault = "{{prompt}} must be an argument of its own, or a shell could run it."
                raise KeyFault(f"{fault} In a script, read {{{{prompt_file}}}}.", "command")
        if any("\0" in text for text in (*self.command, *self.env.values())):
            raise KeyFault("a command or a variable cannot hold a null character.", "command")
        if self.transcript in ("aider", "mini-swe-agent") and not self.uses("transcript"):
            flag = "--analytics-log" if self.transcript == "aider" else "-o"
            fix = f'Add "{flag}", "{{{{transcript}}}}" to the command.'
            raise KeyFault(f"{self.transcript} reports its usage in a file. {fix}", "command")
        if self.uses("max_cost_usd") and self.max_cost_usd is None:
            raise KeyFault("the command uses {{max_cost_usd}}. Set `max_cost_usd`.", "command")
        return self
