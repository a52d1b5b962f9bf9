"""Making a transcript fit to publish. It holds whatever an agent's commands printed."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from bench_pipeline.authoring.outgoing import WITHHELD, HeldOutSearch
from bench_pipeline.board.transcripts import (
    MOST_PRINTED_CHARACTERS,
    MOST_STEP_CHARACTERS,
    MOST_STEPS,
    ShownTranscript,
    Step,
    cut,
)
from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.redactor import HIDDEN, Redactor
from bench_pipeline.sandbox.workspace.session import WORKSPACE

_QUOTES_HELD_OUT = "It is not shown, because it quotes a held-out problem."
_READS_THE_HOST = (
    "What the agent and its tools printed is left out, because it could read a folder or file of "
    "the host that cannot be searched for."
)
# A shorter value or line, such as "true" or "}", is in any text.
_SHORTEST_SECRET = 8
_LARGEST_MOUNT_BYTES = 100_000
# A line as `env` or `export` prints it.
_LISTED_VARIABLE = re.compile(r"^((?:declare -x |export )?[A-Z_][A-Z0-9_]*)=.+", re.MULTILINE)


class TranscriptScreen:
    """For one entry."""

    def __init__(self, night: Night, entry: str, search: HeldOutSearch) -> None:
        self._redactor, self._search = Redactor(night.project), search
        entries = [each for each in night.project.config.entries if each.id == entry]
        with suppress(BenchError, ValueError):  # a file that its plan names may be gone
            entries += [e for e in night.under_plan().project.config.entries if e.id == entry]
        agents = [each.agent for each in entries if each.agent]
        mounted = [_lines_of(path) for agent in agents for path in agent.mounts]
        own = [_lines_of(path) for a in agents if a.command for path in a.own_files.values()]
        self._has_outputs = bool(entries) and None not in (*mounted, *own)
        granted = [*mounted, *(agent.env.values() for agent in agents)]
        self._granted, self._secrets = _longest_first(granted), _longest_first([*granted, *own])
        names = sorted({name for agent in agents for name in (*agent.env, *agent.pass_env)})
        self._variable = (
            re.compile(rf"\b({'|'.join(map(re.escape, names))})=\S+") if names else None
        )

    def shown(self, steps: Sequence[Step]) -> ShownTranscript:
        whole = "\n".join(f"{step.tool}\n{step.text}\n{step.output}" for step in steps)
        if self._search.screened(whole) == WITHHELD:
            return ShownTranscript(steps=[], n_skipped=0, omission=_QUOTES_HELD_OUT)
        kept = [step for step in steps if self._has_outputs or step.kind != "printed"]
        if n_skipped := max(0, len(kept) - MOST_STEPS):
            del kept[MOST_STEPS // 2 : -MOST_STEPS // 2]
        return ShownTranscript(
            steps=[*map(self._step, kept)],
            n_skipped=n_skipped,
            omission=None if self._has_outputs else _READS_THE_HOST,
        )

    def answer(self, text: str) -> str:
        """Without what it copied from a mount or a variable. Lines of the agent's own program
        stay, for honest code has many of them too."""
        return _hiding(self._granted, text)

    def _step(self, step: Step) -> Step:
        most = MOST_PRINTED_CHARACTERS if step.kind == "printed" else MOST_STEP_CHARACTERS
        output = self._text(step.output, most) if self._has_outputs else ""
        text, tool = self._text(step.text, most), self._text(step.tool, 200)
        return Step(step.kind, text, tool, output, step.has_failed)

    def _text(self, text: str, most: int) -> str:
        """Known values go before the cut, which could split one. Patterns are slow, so go after."""
        text = _hiding(self._secrets, text)
        text = cut(self._redactor.known(text).replace(WORKSPACE, "."), most)
        text = _LISTED_VARIABLE.sub(rf"\1={HIDDEN}", text)
        if self._variable:
            text = self._variable.sub(rf"\1={HIDDEN}", text)
        return self._search.screened(self._redactor.text(text))


def _longest_first(sources: Iterable[Iterable[str] | None]) -> list[str]:
    secrets = {each for source in sources for each in source or ()}
    return sorted((each for each in secrets if len(each) >= _SHORTEST_SECRET), key=len)[::-1]


def _hiding(secrets: Sequence[str], text: str) -> str:
    for secret in secrets:
        text = text.replace(secret, HIDDEN)
    return text


def _lines_of(path: Path) -> list[str] | None:
    """None for a folder, and for a file that is large, binary or gone."""
    with suppress(OSError, UnicodeError):
        if path.is_file() and path.stat().st_size <= _LARGEST_MOUNT_BYTES:
            return [line.strip() for line in path.read_text("utf-8").splitlines()]
    return None
