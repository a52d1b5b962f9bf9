"""[entry.agent]: the program that the `command` harness runs, and what it is granted."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self, get_args

from pydantic import AfterValidator, BeforeValidator, Field, PrivateAttr, model_validator

from bench_pipeline.config.placeholders import placeholders, unknown_placeholder
from bench_pipeline.config.values import FilePath, Table, VariableName, one_of
from bench_pipeline.files import KeyFault

_Format = Literal["claude-code", "codex", "aider", "mini-swe-agent"]
_PLACEHOLDERS = ("prompt", "prompt_file", "file", "transcript", "model", "max_cost_usd")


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
    """The [program](agents.md) that the `command` harness runs, and what it is granted."""

    command: Annotated[tuple[str, ...], BeforeValidator(_words)] = Field(min_length=1)
    """Its arguments, with placeholders such as `{{prompt}}`."""
    version: str | None = None
    """Part of its digest, so raise it when the program changes."""
    transcript: (
        Annotated[_Format, BeforeValidator(one_of("transcript format", get_args(_Format)))] | None
    ) = None
    """The format of its report: `claude-code`, `codex`, `aider` or `mini-swe-agent`."""
    network: tuple[Annotated[str, AfterValidator(_checked_address)], ...] = Field((), max_length=64)
    """Each host and port that it may reach."""
    env: dict[VariableName, str] = Field(default_factory=dict)
    """Variables to set."""
    pass_env: tuple[VariableName, ...] = ()
    """Variables to pass on from ours, such as its key."""
    mounts: tuple[FilePath, ...] = ()
    """Files and folders that it may read."""
    timeout_s: float = Field(600.0, gt=0, le=86400)
    """The wall time for one problem."""
    max_cost_usd: float | None = Field(None, gt=0)
    """The most that one run may cost, which budgets reserve."""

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

    def uses(self, placeholder: str) -> bool:
        return any(placeholder in placeholders(word) for word in self.command)

    @model_validator(mode="after")
    def _command_is_whole(self) -> Self:
        for word in self.command:
            if fault := unknown_placeholder(word, _PLACEHOLDERS):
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
