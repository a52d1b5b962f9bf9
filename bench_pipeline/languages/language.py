"""What the rest of the pipeline asks of a programming language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.corpus.problems import Case, Problem
from bench_pipeline.languages import replies
from bench_pipeline.sandbox.toolchain import Toolchain

Form = Literal["completion", "solution", "response"]
MAX_ANSWER_CHARACTERS = 1_000_000


class Flag(NamedTuple):
    kind: str
    evidence: str


@dataclass(frozen=True)
class NoCode:
    reason: str


class Language(ABC):
    id: str
    title: str
    extension: str
    fence_labels: Sequence[str]
    version_command: Sequence[str]
    # The image to pull where one cannot be built from the host's toolchain.
    default_image: str | None = None
    reserved_mb = 0
    batch_size = 32

    def __init__(self, settings: LanguageSettings) -> None:
        self.settings = settings

    @abstractmethod
    def toolchain(self) -> Toolchain:
        """Raises InputError, with the fix, if this host does not have it."""

    @abstractmethod
    def opening(self, problem: Problem) -> str:
        """The source that a completion continues."""

    @abstractmethod
    def example(self, problem: Problem, case: Case) -> str: ...

    @abstractmethod
    def check(self, problem: Problem) -> dict[str, Any]:
        """The problem's tests, as the judge takes them."""

    @abstractmethod
    def wrong_answers(self, problem: Problem) -> dict[str, str]:
        """Answers that the tests must fail, by name."""

    @abstractmethod
    def flags(self, problem: Problem, code: str) -> list[Flag]: ...

    @abstractmethod
    def _extract(self, problem: Problem, blocks: list[replies.Block], reply: str) -> str | None: ...

    def program(
        self, problem: Problem, form: Form, text: str, stops: Sequence[str]
    ) -> str | NoCode:
        """The program that an answer stands for."""
        text = replies.cut_at_stop(text, stops)
        if not text.strip():
            return NoCode("the answer is empty")
        if len(text) > MAX_ANSWER_CHARACTERS:
            return NoCode(f"the answer has over {MAX_ANSWER_CHARACTERS:,} characters")
        if form != "response":
            return self.opening(problem) + text if form == "completion" else text
        reply = replies.without_reasoning(text.replace("\r\n", "\n").replace("\r", "\n"))
        if reply is None:
            return NoCode("truncated: the reply ends inside its reasoning")
        blocks = replies.fenced_blocks(reply)
        own = [block for block in blocks if block.label in ("", *self.fence_labels)]
        return self._extract(problem, own, reply) or NoCode("the reply holds no code")
