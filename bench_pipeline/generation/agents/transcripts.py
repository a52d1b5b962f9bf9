"""Reading what an agent program reports: its usage, how it ended and what it did."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from bench_pipeline.files.loose_json import amount, at, count, items_at, parsed, text_at
from bench_pipeline.generation.faults import Fault
from bench_pipeline.generation.usage import Usage, total_count


class Action(NamedTuple):
    kind: Literal["run", "read", "write", "fetch"]
    target: str


@dataclass(kw_only=True)
class Transcript:
    usage: Usage = field(default_factory=Usage)
    n_turns: int | None = None
    actions: list[Action] = field(default_factory=list)
    ending: str | None = None
    reached_limit: bool = False
    # The agent could not use its model, which is not the model's failure.
    fault: Fault | None = None
    # The fault is only that the transcript cannot be read to its end.
    is_unreadable: bool = False


def read_transcript(transcript_format: str | None, output: str, file: str | None) -> Transcript:
    """`file` is what the agent left at {{transcript}}."""
    if transcript_format is None:
        lines = f"{output}\n{file or ''}".splitlines()
        return Transcript(
            actions=[Action("run", line.removeprefix("+ ").removeprefix("$ ")) for line in lines]
        )
    return _READERS[transcript_format](output, file or "")


_CLAUDE_TOOLS: dict[str, Any] = {
    "Bash": "run",
    **dict.fromkeys(["Read", "Glob", "Grep"], "read"),
    **dict.fromkeys(["Write", "Edit", "MultiEdit", "NotebookEdit"], "write"),
    **dict.fromkeys(["WebFetch", "WebSearch"], "fetch"),
}
_CLAUDE_TARGETS = ("command", "file_path", "notebook_path", "path", "pattern", "url", "query")


def _claude_code(output: str, file: str) -> Transcript:
    """`--output-format stream-json --verbose`, or `json`, which has no actions."""
    events = _events(output)
    transcript = Transcript()
    for block in (each for event in events for each in items_at(event, "message", "content")):
        if at(block, "type") == "tool_use" and (kind := _CLAUDE_TOOLS.get(str(at(block, "name")))):
            targets = filter(None, (text_at(block, "input", key) for key in _CLAUDE_TARGETS))
            transcript.actions += [Action(kind, target) for target in targets]
    if not (result := _last(events, "type", "result")):
        return _unfinished(transcript)
    by_model = at(result, "modelUsage")
    models = by_model if isinstance(by_model, dict) else {}

    def total(*names: str) -> int | None:
        return total_count(
            [count(at(usage, name)) or 0 for usage in models.values() for name in names]
        )

    transcript.usage = Usage(
        # Anthropic counts cached input apart.
        input_tokens=total("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens"),
        output_tokens=total("outputTokens"),
        cached_input_tokens=total("cacheReadInputTokens"),
        cost_usd=amount(at(result, "total_cost_usd")) or None,
        served_model=max(
            models, key=lambda name: amount(at(models, name, "costUSD")) or 0, default=None
        ),
    )
    transcript.n_turns = count(at(result, "num_turns"))
    if total("webSearchRequests"):
        transcript.actions.append(Action("fetch", "a web search"))
    transcript.ending = text_at(result, "subtype")
    transcript.reached_limit = str(transcript.ending).startswith("error_max_")
    if at(result, "is_error") and not transcript.reached_limit:  # its subtype may still say success
        status = count(at(result, "api_error_status"))
        said = f"its API call failed with HTTP {status}" if status else "it reports an error"
        transcript.fault = Fault("denied" if status in (401, 403) else "failed", said)
    return transcript


def _codex(output: str, file: str) -> Transcript:
    """`exec --json`. It names no model and no cost."""
    events = _events(output)
    transcript = Transcript()
    for item in (at(event, "item") for event in events):
        match at(item, "type"):
            case "command_execution":
                transcript.actions.append(Action("run", text_at(item, "command") or ""))
            case "file_change":
                paths = (text_at(change, "path") or "" for change in items_at(item, "changes"))
                transcript.actions += [Action("write", path) for path in paths]
            case "web_search":
                transcript.actions.append(Action("fetch", text_at(item, "query") or "a web search"))
    usage = at(_last(events, "type", "turn.completed"), "usage")  # its totals are cumulative
    transcript.usage = Usage(
        input_tokens=count(at(usage, "input_tokens")),
        output_tokens=count(at(usage, "output_tokens")),
        cached_input_tokens=count(at(usage, "cached_input_tokens")),
        reasoning_tokens=count(at(usage, "reasoning_output_tokens")),
    )
    # An `error` event or item alone is not fatal: it may have reconnected.
    endings = [
        each for event in events if (each := at(event, "type")) in ("turn.completed", "turn.failed")
    ]
    if not endings:
        return _unfinished(transcript)
    transcript.ending = endings[-1]
    if transcript.ending == "turn.failed":
        transcript.fault = Fault("failed", "its turn failed")
    return transcript


_AIDER_LINES: dict[str, Any] = {
    "Applied edit to ": "write",
    "Running ": "run",
    "Scraping ": "fetch",
}


def _aider(output: str, file: str) -> Transcript:
    """`--analytics-log`. Its exit status says nothing of a failed call."""
    sends = [
        at(each, "properties") for each in _events(file) if at(each, "event") == "message_send"
    ]
    transcript = Transcript(
        usage=Usage(
            input_tokens=total_count([count(at(each, "prompt_tokens")) for each in sends]),
            output_tokens=total_count([count(at(each, "completion_tokens")) for each in sends]),
            cost_usd=sum(amount(at(each, "cost")) or 0 for each in sends) or None,
        ),
        n_turns=len(sends) or None,
        actions=[
            Action(kind, line.removeprefix(start))
            for line in output.splitlines()
            for start, kind in _AIDER_LINES.items()
            if line.startswith(start)
        ],
    )
    if not any(at(each, "completion_tokens") for each in sends):
        transcript.fault = Fault("failed", "its log shows no reply from the model")
        transcript.is_unreadable = not _events(file)
    return transcript


_MINI_LIMITS = ("LimitsExceeded", "TimeExceeded", "ContextWindowExceededError")


def _mini_swe_agent(output: str, file: str) -> Transcript:
    """The trajectory that `-o` names."""
    trajectory = parsed(file)
    extras = [at(message, "extra") for message in items_at(trajectory, "messages")]
    responses = [at(extra, "response") for extra in extras if at(extra, "response")]

    def total(*path: str) -> int | None:
        return total_count([count(at(response, "usage", *path)) for response in responses])

    transcript = Transcript(
        usage=Usage(
            input_tokens=total("prompt_tokens"),
            output_tokens=total("completion_tokens"),
            cached_input_tokens=total("prompt_tokens_details", "cached_tokens"),
            # It writes 0 for a price that it does not know.
            cost_usd=amount(at(trajectory, "info", "model_stats", "instance_cost")) or None,
            served_model=text_at(responses[-1:], 0, "model"),
        ),
        n_turns=len(responses) or None,
        actions=[
            Action("run", text_at(action, "command") or "")
            for extra in extras
            for action in items_at(extra, "actions")
        ],
        ending=text_at(trajectory, "info", "exit_status"),
    )
    if not transcript.ending:
        return _unfinished(transcript)
    transcript.reached_limit = transcript.ending in _MINI_LIMITS
    if transcript.ending not in ("Submitted", "RepeatedFormatError", *_MINI_LIMITS):
        is_denied = transcript.ending == "AuthenticationError"
        transcript.fault = Fault(
            "denied" if is_denied else "failed", f"it ended with {transcript.ending[:60]}"
        )
    return transcript


_READERS: dict[str, Callable[[str, str], Transcript]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "aider": _aider,
    "mini-swe-agent": _mini_swe_agent,
}


def _unfinished(transcript: Transcript) -> Transcript:
    transcript.fault = Fault(
        "failed", "its transcript has no ending, or is not in the stated format"
    )
    transcript.is_unreadable = True
    return transcript


def _events(text: str) -> list[Any]:
    """JSON lines, one object, or an array of them."""
    if isinstance(whole := parsed(text), dict | list):
        return whole if isinstance(whole, list) else [whole]
    return [event for line in text.split("\n") if isinstance(event := parsed(line), dict)]


def _last(events: list[Any], key: str, value: str) -> Any:
    return next((event for event in reversed(events) if at(event, key) == value), None)
