"""Reading what an agent program reports: its usage, how it ended and what it did."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from bench_pipeline.files.loose_json import amount, at, count, items_at, parsed, text_at
from bench_pipeline.generation.faults import Fault, Status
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
    is_refusal: bool = False
    # The agent could not use its model, which is not the model's failure.
    fault: Fault | None = None
    # Nor is it if the agent was not allowed to use its tools.
    tool_fault: Fault | None = None
    had_outage: bool = False
    # It cannot be read to its end.
    is_unreadable: bool = False

    @property
    def has_begun(self) -> bool:
        """An agent that ends by itself counts a turn even if no reply came."""
        return bool(
            self.actions or self.usage.output_tokens or (self.is_unreadable and self.n_turns)
        )


def read_transcript(
    transcript_format: str | None, output: str, file: str | None, errors: str = ""
) -> Transcript:
    """`file` is what the agent left at {{transcript}}."""
    if transcript_format is None:
        lines = f"{output}\n{file or ''}".splitlines()
        return Transcript(
            actions=[Action("run", line.removeprefix("+ ").removeprefix("$ ")) for line in lines]
        )
    return _READERS[transcript_format](output, errors, file or "")


_CLAUDE_TOOLS: dict[str, Any] = {
    "Bash": "run",
    **dict.fromkeys(["Read", "Glob", "Grep"], "read"),
    **dict.fromkeys(["Write", "Edit", "MultiEdit", "NotebookEdit"], "write"),
    **dict.fromkeys(["WebFetch", "WebSearch"], "fetch"),
}
_CLAUDE_TARGETS = ("command", "file_path", "notebook_path", "path", "pattern", "url", "query")


def _claude_code(output: str, errors: str, file: str) -> Transcript:
    """`--output-format stream-json --verbose`, or `json`, which has no actions."""
    events = _events(output)
    transcript = Transcript()
    for block in (each for event in events for each in items_at(event, "message", "content")):
        if at(block, "type") == "tool_use" and (kind := _CLAUDE_TOOLS.get(str(at(block, "name")))):
            targets = filter(None, (text_at(block, "input", key) for key in _CLAUDE_TARGETS))
            transcript.actions += [Action(kind, target) for target in targets]
    replies = [each for each in events if at(each, "type") == "assistant" and not at(each, "error")]
    retries = [each for each in events if at(each, "subtype") == "api_retry"]
    calls = [e for e in events if at(e, "type") == "assistant" or at(e, "subtype") == "api_retry"]
    transcript.n_turns = len({str(at(each, "message", "id")) for each in replies}) or None
    transcript.had_outage = _is_outage([at(each, "type") != "assistant" for each in calls])
    if not (result := _last(events, "type", "result")):
        if not replies and (status := at(retries[-1:], 0, "error_status")) in (401, 403):
            transcript.fault = _api_fault(status, "")  # it goes on trying a key for minutes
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
        cache_write_tokens=total("cacheCreationInputTokens") or None,
        cost_usd=amount(at(result, "total_cost_usd")) or None,
        served_model=max(
            models, key=lambda name: amount(at(models, name, "costUSD")) or 0, default=None
        ),
    )
    transcript.n_turns = count(at(result, "num_turns"))
    if total("webSearchRequests"):
        transcript.actions.append(Action("fetch", "a web search"))
    transcript.ending = text_at(result, "subtype")
    transcript.is_refusal = at(result, "stop_reason") == "refusal"
    has_filled_its_context = at(result, "terminal_reason") == "prompt_too_long"
    transcript.reached_limit = has_filled_its_context or str(transcript.ending).startswith(
        "error_max_"
    )
    # Its subtype may still say success.
    if at(result, "is_error") and not (transcript.reached_limit or transcript.is_refusal):
        said = [text_at(result, "result"), *(text_at(each, "error") for each in calls[-1:])]
        transcript.fault = _api_fault(at(result, "api_error_status"), " ".join(filter(None, said)))
    if items_at(result, "permission_denials"):
        fix = 'Use preset = "claude-code", or allow them in its command'
        transcript.tool_fault = Fault("failed", f"the agent was denied its tools. {fix}")
    return transcript


_CODEX_CANNOT_RUN = re.compile(r"bwrap: |code.mode.host|sandbox.{0,40}(panicked|failed to)")


def _codex(output: str, errors: str, file: str) -> Transcript:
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
        cache_write_tokens=count(at(usage, "cache_write_input_tokens")) or None,
        reasoning_tokens=count(at(usage, "reasoning_output_tokens")),
    )
    calls = [
        e
        for e in events
        if at(e, "type") == "error" or at(e, "item", "type") not in (None, "error")
    ]
    transcript.had_outage = _is_outage([at(each, "type") == "error" for each in calls])
    if _CODEX_CANNOT_RUN.search(f"{output}\n{errors}"):
        fix = 'Use preset = "codex"'
        transcript.tool_fault = Fault("failed", f"the agent could not run its tools. {fix}")
    # An `error` event or item alone is not fatal: it may have reconnected.
    endings = [
        each for event in events if (each := at(event, "type")) in ("turn.completed", "turn.failed")
    ]
    if not endings:
        return _unfinished(transcript)
    transcript.ending = endings[-1]
    if transcript.ending == "turn.failed":
        said = text_at(_last(events, "type", "turn.failed"), "error", "message") or ""
        transcript.is_refusal = said.startswith("Invalid prompt") and "flagged" in said
        transcript.reached_limit = "context window" in said
        if not (transcript.is_refusal or transcript.reached_limit):
            status = re.search(r"status:? (\d{3})", said)
            transcript.fault = _api_fault(status and int(status[1]), said)
    return transcript


_AIDER_LINES: dict[str, Any] = {
    "Applied edit to ": "write",
    "Running ": "run",
    "Scraping ": "fetch",
}


def _aider(output: str, errors: str, file: str) -> Transcript:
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
    failures = _litellm_failures(output, reply=r"^Tokens: ")
    transcript.had_outage = _is_outage(failures)
    transcript.is_unreadable = not _events(file)
    if failures[-1:] == [True] and "ContextWindowExceeded" not in output:
        transcript.fault = _api_fault(None, output[output.rfind("litellm.") :][:500])
    return transcript


_MINI_LIMITS = ("LimitsExceeded", "TimeExceeded", "ContextWindowExceededError")


def _mini_swe_agent(output: str, errors: str, file: str) -> Transcript:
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
    transcript.had_outage = _is_outage(
        _litellm_failures(output + errors, reply=r"^mini-swe-agent \(step")
    )
    if not transcript.ending:
        return _unfinished(transcript)
    transcript.reached_limit = transcript.ending in _MINI_LIMITS
    if transcript.ending not in ("Submitted", "RepeatedFormatError", *_MINI_LIMITS):
        said = text_at(items_at(trajectory, "messages")[-1:], 0, "content") or ""
        transcript.fault = _api_fault(None, f"{transcript.ending} {said}")
    return transcript


_READERS: dict[str, Callable[[str, str, str], Transcript]] = {
    "claude-code": _claude_code,
    "codex": _codex,
    "aider": _aider,
    "mini-swe-agent": _mini_swe_agent,
}


def _unfinished(transcript: Transcript) -> Transcript:
    transcript.is_unreadable = True
    return transcript


_API_FAULTS: list[tuple[str, Status, str]] = [
    (
        r"billing_error|credit balance|quota|usage limit|HTTP 402",
        "quota",
        "its quota or credit is used up",
    ),
    (r"AuthenticationError|PermissionDenied|HTTP 40[13]", "denied", "its key is refused"),
    (r"NotFoundError|HTTP 404", "denied", "its model is not found"),
]
_RETRIES_OF_AN_OUTAGE = 3


def _api_fault(http_status: Any, said: str) -> Fault:
    """What was said is not repeated, for it may quote a held-out problem."""
    status = count(http_status)
    for words, kind, cause in _API_FAULTS:
        if re.search(words, f"HTTP {status} {said}", re.IGNORECASE):
            return Fault(kind, f"the agent says that {cause}", http_status=status)
    how = f" with HTTP {status}" if status else ""
    return Fault("failed", f"the agent's call to its model failed{how}", http_status=status)


def _is_outage(failures: list[bool]) -> bool:
    """For each of its calls in turn, whether it failed."""
    return failures[-1:] == [True] or sum(failures) >= _RETRIES_OF_AN_OUTAGE


def _litellm_failures(printed: str, reply: str) -> list[bool]:
    found = re.finditer(rf"(litellm\.\w+Error)|{reply}", printed, re.MULTILINE)
    return [bool(each[1]) for each in found]


def _events(text: str) -> list[Any]:
    """JSON lines, one object, or an array of them."""
    if isinstance(whole := parsed(text), dict | list):
        return whole if isinstance(whole, list) else [whole]
    return [event for line in text.split("\n") if isinstance(event := parsed(line), dict)]


def _last(events: list[Any], key: str, value: str) -> Any:
    return next((event for event in reversed(events) if at(event, key) == value), None)
