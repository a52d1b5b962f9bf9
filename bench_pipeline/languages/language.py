"""What the rest of the pipeline asks of a programming language."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.corpus.problems import Case, Problem
from bench_pipeline.errors import InputError
from bench_pipeline.languages import replies
from bench_pipeline.languages.profile import Description
from bench_pipeline.languages.toolchains import Preparation
from bench_pipeline.sandbox.toolchain import Toolchain

Form = Literal["completion", "solution", "response"]
FORMS: tuple[Form, ...] = get_args(Form)


# Asks for a program that prints a problem's expected values.
READING = "null"


class Flag(NamedTuple):
    kind: str
    evidence: str


@dataclass(frozen=True)
class NoCode:
    reason: str


class Language(ABC):
    version_command: Sequence[str]
    # The image to pull where one cannot be built from the host's toolchain.
    default_image: str | None = None
    exit_early: str
    reserved_mb = 0
    batch_size = 32
    takes_packages = False
    # The packages of the suite that is being graded, or None for the default ones.
    pins: tuple[str, ...] | None = None

    def __init__(self, name: str, profile: Description, settings: LanguageSettings) -> None:
        self.id = name
        self.profile = profile
        self.title = profile.title
        self.extension = profile.extension
        self.fence_labels = profile.fence_labels
        self.settings = settings

    def having(self, pins: Sequence[str]) -> "Language":
        if pins and not self.takes_packages:
            raise InputError(f"`packages` are for Python, and this suite is in {self.title}.")
        other = copy(self)
        other.pins = tuple(pins)
        return other

    @property
    def sample_tests(self) -> str | None:
        """Tests of the self-test's function that are source, where the language can run such."""
        return None

    @property
    def sample_replies(self) -> Sequence[str]:
        """Right answers to the self-test's function, with all that a model may add to one."""
        return ()

    @property
    def line_comment(self) -> str | None:
        return None

    @property
    def after_a_function(self) -> Sequence[str]:
        """Text that shows that the function which a completion continues has ended."""
        return ()

    @property
    def preparation(self) -> Preparation | None:
        return None

    def provide(self) -> None:  # noqa: B027
        """Installs the toolchain, if this host lacks it and the language can."""

    @abstractmethod
    def toolchain(self) -> Toolchain:
        """Raises InputError, with the fix, if this host does not have it."""

    @abstractmethod
    def opening(self, problem: Problem) -> str:
        """The source that a completion continues."""

    @abstractmethod
    def example(self, problem: Problem, case: Case) -> str: ...

    @abstractmethod
    def function(self, problem: Problem, body: str) -> str:
        """The problem's function, with one statement as its body."""

    @abstractmethod
    def returning(self, problem: Problem, value: str) -> str: ...

    def echoing(self, problem: Problem, through: str | None = None) -> str:
        """The function that returns its parameter `given`, or passes it to the function named."""
        return self.returning(problem, f"{through}(given)" if through else "given")

    @abstractmethod
    def unsupported(self, problem: Problem) -> str | None:
        """Why the problem cannot be posed in this language, if it cannot."""

    @abstractmethod
    def check(self, problem: Problem, settled: str | None = None) -> dict[str, Any]:
        """The problem's tests, as the judge takes them. `settled` is JSON of the expected values of
        tests that were lifted, or READING."""

    def can_lift(self, problem: Problem) -> bool:
        """Whether its tests are source from which the expected values can be taken out."""
        return False

    def why_not_together(self, problem: Problem) -> str | None:
        """Why tests that are source cannot be compiled with an answer, if they cannot."""
        return None

    def unwritten(self, problem: Problem) -> str | None:
        """The problem's function, with a body that compiles whatever its types and only fails."""
        return None

    def beside(self, problem: Problem) -> Problem | None:
        """The problem with its tests in the answer's process, if that is worth a try."""
        return None

    @abstractmethod
    def wrong_answers(self, problem: Problem) -> dict[str, str]:
        """Answers that the tests must fail, by name."""

    @abstractmethod
    def flags(self, problem: Problem, code: str) -> list[Flag]: ...

    @abstractmethod
    def _extract(self, problem: Problem, blocks: list[replies.Block], reply: str) -> str | None: ...

    def as_given(self, problem: Problem, form: Form, text: str) -> str:
        """The program that a completion or a solution stands for."""
        code = self.opening(problem) + text if form == "completion" else text
        return self._finished(problem, form, code)

    def in_reply(self, problem: Problem, reply: str) -> str | NoCode:
        blocks = replies.fenced_blocks(reply)
        own = [block for block in blocks if block.label in ("", *self.fence_labels)]
        try:
            found = (
                _whole_program(self._programs(own, reply))
                if problem.is_stdio
                else self._extract(problem, own, reply)
            )
        except (RecursionError, ValueError):  # source that is past Python's own limits
            found = own[0].code if own else reply
        if not found:
            return NoCode("the reply holds no code")
        return self._finished(problem, "response", found)

    def _programs(self, blocks: list[replies.Block], reply: str) -> list[replies.Block]:
        """The blocks that may each be a whole program."""
        if not blocks:
            return [] if "```" in reply else [replies.Block("", reply)]
        # The ones with no label are often sample input.
        blocks = [block for block in blocks if block.label] or blocks
        longest = max(len(block.code) for block in blocks)
        # A fragment that is quoted while explaining is not the program.
        return [block for block in blocks if 2 * len(block.code) >= longest]

    def _finished(self, problem: Problem, form: Form, code: str) -> str:
        """The last step for an answer of any form."""
        return code

    def task_text(self, problem: Problem, reply: str | None = None) -> str:
        """The task as a model is given it. Only the visible part of the problem is read.

        `reply` replaces the sentence that says how to reply.
        """
        fence = f"```{self.fence_labels[0]}"
        if problem.is_stdio:
            task = f"Write a {self.title} program that uses standard input and output."
            # A foreign statement shows its own examples.
            examples = [
                f"Example input:\n```\n{given}\n```\nOutput:\n```\n{printed}\n```"
                for case in problem.examples
                for given, printed in [(case.args[0].rstrip(), case.expected.rstrip())]
                if len(given) < 3 or given not in problem.statement
            ]
            reply = reply or f"Reply with the whole program in one {fence} code block."
            return "\n\n".join([task, problem.statement, *examples, reply])
        opening = f"{fence}\n{self.opening(problem).strip()}\n```"
        noun = "class" if problem.prompt == f"class {problem.entry_point}:\n" else "function"
        reply = reply or f"Reply with the whole {noun} in one {fence} code block."
        if not problem.statement:
            return f"Complete this {self.title} function. {reply}\n\n{opening}"
        parts = [f"Write a {self.title} {noun}. {problem.statement}"]
        if problem.signature and problem.examples:  # a foreign statement shows its own
            parts.append(
                "\n".join(
                    ["Examples:", *(self.example(problem, case) for case in problem.examples)]
                )
            )
        return "\n\n".join([*parts, f"Use this signature:\n{opening}", reply])


def _whole_program(blocks: list[replies.Block]) -> str | None:
    """The last, as LiveCodeBench has it, but never one that is shown as a warning."""
    meant = [block for block in blocks if not block.is_warning] or blocks
    return meant[-1].code if meant else None
