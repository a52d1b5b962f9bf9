"""What an agent printed, as steps that a person can read."""

import json
import re
import shlex
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from bench_pipeline.files.loose_json import at, count, items_at, parsed, text_at
from bench_pipeline.tables.schema import Row

MOST_STEPS = 300
MOST_STEP_CHARACTERS = 4000
# What is in no known format is all one step, so it gets more room.
MOST_PRINTED_CHARACTERS = 40_000

_TERMINAL_CODE = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
# These hold the program's own set-up and usage, and nothing that the model said or did.
_BOOKKEEPING = {"system", "result", "rate_limit_event", "stream_event"}
_BOOKKEEPING |= {"thread.started", "turn.started", "turn.completed", "item.updated"}


@dataclass
class Step:
    """`printed` is output in no known format, and `feedback` what a repair turn told the model."""

    kind: Literal["message", "reasoning", "call", "feedback", "printed"]
    text: str
    tool: str = ""
    output: str = ""
    has_failed: bool = False


class ShownTranscript(Row):
    steps: list[Step]
    # Steps after the first half of MOST_STEPS that are left out.
    n_skipped: int
    # Why it is not shown, or is shown without the tools' output.
    omission: str | None


def steps_of(transcript: str) -> list[Step]:
    """The format is told by content, because a night does not store it with the text.

    Only the fields that are named here are shown, so a program's settings and environment, which
    its report may list, stay out."""
    if messages := _trajectory(transcript):
        steps = [*_mini_swe_agent(messages)]
    else:
        steps = _in_lines(transcript)
    for step in steps:
        step.text, step.output = (_TERMINAL_CODE.sub("", e) for e in (step.text, step.output))
    return [step for step in steps if step.tool or step.text.strip()]


def _in_lines(transcript: str) -> list[Step]:
    steps: list[Step] = []
    calls: dict[str, Step] = {}
    printed = []
    for line in transcript.split("\n"):
        event = parsed(line) if line.startswith(("{", "[{")) else None
        for each in event if isinstance(event, list) else [event]:
            kind = text_at(each, "type")
            if kind in ("assistant", "user") and at(each, "message"):
                steps += _claude_code(each, calls)
            elif kind in ("item.started", "item.completed"):
                steps += _codex(at(each, "item"), calls)
            elif kind == "result" and not steps:  # `--output-format json` has nothing else
                steps.append(Step("message", text_at(each, "result") or ""))
            elif kind not in _BOOKKEEPING and not _is_aiders_analytics(each):
                printed.append(line)
                break
    return [*steps, Step("printed", "\n".join(printed).strip("\n"))]


def _is_aiders_analytics(event: Any) -> bool:
    return isinstance(event, dict) and {"event", "properties"} <= event.keys()


def _claude_code(event: Any, calls: dict[str, Step]) -> Iterator[Step]:
    for block in items_at(event, "message", "content"):
        match at(block, "type"):
            case "text" if at(event, "type") == "assistant":
                yield Step("message", text_at(block, "text") or "")
            case "thinking":
                yield Step("reasoning", text_at(block, "thinking") or "")
            case "tool_use":
                step = Step(
                    "call", _arguments(at(block, "input")), text_at(block, "name") or "Tool"
                )
                calls[str(at(block, "id"))] = step
                yield step
            case "tool_result" if call := calls.get(str(at(block, "tool_use_id"))):
                call.output = _text_of(at(block, "content"))
                call.has_failed = bool(at(block, "is_error"))


def _codex(item: Any, started: dict[str, Step]) -> Iterator[Step]:
    """An item is reported when it starts and again when it ends, unless the agent is stopped."""
    match at(item, "type"):
        case "agent_message":
            step = Step("message", text_at(item, "text") or "")
        case "reasoning":
            step = Step("reasoning", text_at(item, "text") or "")
        case "command_execution":
            command, output = (text_at(item, key) or "" for key in ("command", "aggregated_output"))
            step = Step("call", _unwrapped(command), "Shell", output, bool(at(item, "exit_code")))
        case "file_change":
            changes = (f"{at(e, 'kind')} {at(e, 'path')}" for e in items_at(item, "changes"))
            step = Step("call", "\n".join(changes), "Edit", "", at(item, "status") == "failed")
        case "web_search":
            step = Step("call", text_at(item, "query") or "", "Search")
        case "mcp_tool_call":
            output = _text_of(at(item, "result", "content"))
            step = Step("call", _arguments(at(item, "arguments")), str(at(item, "tool")), output)
        case _:
            return
    if (name := text_at(item, "id")) and name in started:
        vars(started[name]).update(vars(step))
    else:
        started[name or ""] = step
        yield step


def _unwrapped(command: str) -> str:
    """Codex reports each command inside the shell that ran it."""
    with suppress(ValueError):
        if re.match(r"\S*sh -l?c ", command) and len(words := shlex.split(command)) == 3:
            return words[2]
    return command


def _trajectory(transcript: str) -> list[Any]:
    """mini-swe-agent's is one JSON object, which comes after all that it printed."""
    starts = [
        found.start() for found in re.finditer(r'^\{(?:$|"(?:info|messages)")', transcript, re.M)
    ]
    return items_at(parsed(transcript[starts[-1] :]), "messages") if starts else []


def _mini_swe_agent(messages: Iterable[Any]) -> Iterator[Step]:
    waiting: list[Step] = []
    for message in messages:
        if at(message, "role") == "assistant" or at(message, "extra", "actions"):
            yield Step("reasoning", text_at(message, "reasoning_content") or "")
            yield Step("message", _text_of(at(message, "content")))
            commands = (text_at(each, "command") for each in items_at(message, "extra", "actions"))
            waiting = [Step("call", command or "", "Shell") for command in commands]
            yield from waiting
        elif waiting and at(message, "role") != "exit":
            call, raw = waiting.pop(0), at(message, "extra", "raw_output")
            call.output = _text_of(at(message, "content") if raw is None else raw)
            call.has_failed = bool(count(at(message, "extra", "returncode")))


def _text_of(content: Any) -> str:
    if isinstance(content, list):
        return "\n".join(filter(None, (text_at(block, "text") for block in content)))
    return content if isinstance(content, str) else ""


def _arguments(given: Any) -> str:
    """The first one names the call, as a command or a path does."""
    if not isinstance(given, dict):
        return _text_of(given)
    lines = []
    for name in sorted(given, key=lambda name: name not in ("command", "file_path")):
        value = given[name]
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        label = f"{name}:\n" if "\n" in text else f"{name}: "
        lines.append(text if name in ("command", "file_path") else label + text)
    return "\n".join(lines)


def cut(text: str, most: int) -> str:
    """Keeps the start and the end, where a test run has its summary.

    It splits no word and starts the end on a new line, so a key keeps the name that gives it away.
    """
    if len(text) <= most:
        return text
    head = text[: most // 2]
    head = head[: max(head.rfind("\n"), head.rfind(" "), 0)]
    tail = text[-most // 2 :].partition("\n")[2]
    return f"{head}\n[{len(text) - len(head) - len(tail):,} characters left out]\n{tail}"
