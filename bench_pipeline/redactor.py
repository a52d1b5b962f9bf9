"""Keeping the host's keys and paths out of whatever is published."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

from bench_pipeline.project import Project

HIDDEN = "[hidden]"
_SECRET = r"(?:key|token|secret|passw(?:or)?d|auth|authorization|credentials?|cookie|signature)"
_SECRET_NAME = re.compile(rf"(?i)(?:{_SECRET}s?|\benv|headers)$|secret")
_IS_GIVEN = r"(?::\s*&?str(?:ing)?\s*=|:=|[=:])"
# After such a name, these are source code and no value: a comparison, a keyword, a call or an item.
_CODE = (
    r"(?-i:=\s|lambda\b|(?:return|raise|None|True|False|null|nil|str|int|len)(?![^\s,;)])"
    r"|[a-z_.]{1,40}[(\[]|self\.[a-z_])"
)
_SECRET_TEXT = [
    re.compile(
        rf"(?i)(\b[\w-]*{_SECRET}\\?[\"']?\s*{_IS_GIVEN}\s*(?!{_CODE})"
        r"\\?[\"']?(?:(?:bearer|basic) )?)[^\s\"'&]+"
    ),
    re.compile(rf"(?i)((?<!\S)--?[\w-]*{_SECRET} +|\bbearer +)[^\s\"']+"),
    re.compile(r"(?s)(-----BEGIN [A-Z ]*PRIVATE KEY-----).+?(?=-----END|\Z)"),
    re.compile(r"(://)[^/@\s]+(?=@)"),
    re.compile(r"()\b(?:sk-|hf_|gh[pousr]_|gsk_|xai-|AIza|AKIA)[\w-]{12,}"),
    re.compile(r"(https?://[^\s/]+/(?:[^\s/]*/)*?)[\w-]{32,}"),
]
_PATH = re.compile(
    r"(?:file://|(?<![\w/.<*\]-]))(?!/dev/null\b)(?:~[\w-]*|/[\w.@+-]+)((?:/[\w.@+-]+)+)"
)
_SHORTEST_KEY = 8


class Redactor:
    def __init__(self, project: Project) -> None:
        named = {entry.api_key_env for entry in project.config.entries}
        keys = (
            value.strip()
            for name, value in os.environ.items()
            if name in named or re.search(rf"(?i){_SECRET}$", name)
        )
        self._keys = sorted((key for key in keys if len(key) >= _SHORTEST_KEY), key=len)[::-1]
        folders = project.root, Path.home(), Path(tempfile.gettempdir())
        self._folders = [str(folder) for folder in folders if len(folder.parts) > 2]

    def known(self, text: str) -> str:
        """Only what is certainly the host's, for text in which a path may be a test's data."""
        for private in (*self._keys, *self._folders):
            text = text.replace(private, HIDDEN)
        return text

    def text(self, text: str) -> str:
        text = self.known(text)
        for pattern in _SECRET_TEXT:
            text = pattern.sub(rf"\1{HIDDEN}", text)
        return _PATH.sub(_file_name, text)

    def setting(self, value: Any, name: str = "") -> Any:
        if value is None or isinstance(value, int | float):
            return value
        if _SECRET_NAME.search(name):
            return dict.fromkeys(value, HIDDEN) if isinstance(value, dict) else HIDDEN
        if isinstance(value, dict):
            return {self.text(key): self.setting(each, key) for key, each in value.items()}
        if isinstance(value, list):  # in a command, a flag names the argument after it
            flags = ["", *(each if str(each).startswith("-") else "" for each in value)]
            return [self.setting(each, str(flag)) for flag, each in zip(flags, value, strict=False)]
        if re.match(r"[/~].*/", value) and " " in value:  # a path with spaces, or a whole command
            return f"{HIDDEN}/{self.text(value.rpartition('/')[2])}"
        return self.text(value)


def _file_name(path: re.Match[str]) -> str:
    """The last part says which model or program it is. In /home/NAME it is a person's."""
    return f"{HIDDEN}/{path[1].rpartition('/')[2]}" if path[1].count("/") > 1 else HIDDEN
