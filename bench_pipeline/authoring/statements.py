"""A mined task's statement, and what may be wrong with it."""

import re
from collections.abc import Iterator
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.files import read_records
from bench_pipeline.files.diffs import added_lines

GIVES_FIX_AWAY, NEEDS_UNGIVEN_NAME = "gives-fix-away", "needs-ungiven-name"
TAGS = {
    GIVES_FIX_AWAY: "statement quotes a line of the fix",
    NEEDS_UNGIVEN_NAME: "tests use a new name that the statement does not give",
}
FROM_ISSUE = "mined; the statement is its issue"
FROM_MESSAGE = "mined; the statement is its commit's message"
_TRAILER = re.compile(r"^(?:[\w-]+-by|Change-Id):.*\n?", re.MULTILINE | re.IGNORECASE)
_DEFINED = re.compile(r"^\s*(?:(?:async )?def|class) (\w+)|^([A-Za-z_]\w*) *[:=]", re.MULTILINE)
_SHORTEST_TELLING_LINE = 20


def read_issues(path: Path) -> dict[str, str]:
    """Texts by `#NUMBER`, or by a commit."""
    texts = {}
    for line, given in read_records(path, ids=("number", "commit")):
        record = {str(key).strip().lower(): each for key, each in given.items() if each}
        text = "\n\n".join(str(record[key]) for key in ("title", "body", "text") if key in record)
        number = str(record.get("number", "")).removesuffix(".0").lstrip("#")
        if not (text and (key := record.get("commit") or (number and f"#{number}"))):
            fault = "it needs `number` or `commit`, and `title`, `body` or `text`."
            raise InputError.at(path, line, fault)
        texts[str(key).strip().lower()] = text
    return texts


def statement_for(commit: str, message: str, issues: dict[str, str]) -> tuple[str, str]:
    """With its provenance."""
    keys = [*(commit[:n] for n in range(7, len(commit) + 1)), *re.findall(r"#\d+\b", message)]
    if told := [issues[key] for key in dict.fromkeys(keys) if key in issues]:
        return "\n\n".join(told), FROM_ISSUE
    return _TRAILER.sub("", message).strip(), FROM_MESSAGE


def faults_of(statement: str, patch: str, test_patch: str) -> Iterator[str]:
    added, said = added_lines(patch), "".join(statement.split())
    old = "\n".join(re.findall(r"^[ -](?!-- )(.*)", patch, re.MULTILINE))
    code = (
        "".join(line.split()) for line in added if re.search(r"[=(\[]", line) and line not in old
    )
    if any(len(line) >= _SHORTEST_TELLING_LINE and line in said for line in code):
        yield GIVES_FIX_AWAY
    new = {a or b for a, b in _DEFINED.findall("\n".join(added))} - _words(old)
    needed = new & _words("\n".join(added_lines(test_patch))) - _words(statement)
    if any(not name.startswith("__") for name in needed):
        yield NEEDS_UNGIVEN_NAME


def rewriting_prompt(statement: str, patch: str, test_patch: str) -> str:
    return (
        "Write the issue that this commit resolves, as a user would have reported it. Say what "
        "happens and what should, and give every new name that the tests need. Do not say how "
        f"to fix it. Reply with the issue alone.\n\nMessage:\n{statement}\n\n"
        f"Change:\n{patch}\n\nTests:\n{test_patch}"
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w+", text))
