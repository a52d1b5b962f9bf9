"""A small project with a real history: two fixes, and commits that only look like them."""

import os
import subprocess
from dataclasses import dataclass, field

MONEY = "src/till/money.py"
FIRST = """\
def cents(text):
    whole, _, part = text.partition(".")
    return int(whole) * 100 + int(part or 0)


def share(total, people):
    return [total // people] * people
"""
PADDED = FIRST.replace("int(part or 0)", 'int(part.ljust(2, "0"))')
FAIR = PADDED.replace(
    "    return [total // people] * people",
    "    each, left_over = divmod(total, people)\n"
    "    return [each + (n < left_over) for n in range(people)]",
)
TESTS = """\
import datetime
from importlib import metadata

import helper
import pytest

from till.money import cents, share


@pytest.mark.parametrize("text", ["2", "2.00 "[:4], " 2"])
def test_whole(text):
    assert cents(text) == 200


@pytest.mark.parametrize("day", [datetime.date.today().isoformat()])
def test_today(day):
    assert share(4, 2) == [2, 2]


def test_set_up():
    assert (helper.VERSION, metadata.version("till")) == ("1.0", "0.3")


@pytest.mark.xfail
def test_negative():
    assert cents("-1.50") == -150
"""
TEST_TENTHS = '\n\ndef test_tenths():\n    assert cents("1.5") == 150\n'
TEST_SHARES = "\n\ndef test_shares():\n    assert share(5, 2) == [3, 2]\n"
TEST_FILE = "tests/test_money.py"
_SETTINGS = '[project]\nname = "till"\nversion = "0.3"\ndependencies = ["helper"]\n'


@dataclass
class Repository:
    folder: object
    commits: dict = field(default_factory=dict)

    def git(self, *arguments, day="2025-01-01"):
        when = dict.fromkeys(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"], f"{day}T12:00:00Z")
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        command = ["git", "-C", self.folder, *who, *arguments]
        return subprocess.check_output(command, env=os.environ | when, text=True)

    def commit(self, name, message, files):
        for path, text in files.items():
            (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
            (self.folder / path).write_text(text)
        self.git("add", "-A")
        self.git("commit", "-qm", message, day=f"2025-01-{len(self.commits) + 1:02}")
        self.commits[name] = self.git("rev-parse", "HEAD").strip()


def till(folder):
    folder.mkdir(parents=True)
    repository = Repository(folder)
    repository.git("init", "-q")
    start = {
        "pyproject.toml": _SETTINGS,
        "src/till/__init__.py": "",
        MONEY: FIRST,
        TEST_FILE: TESTS,
    }
    repository.commit("start", "Start", start | {".gitattributes": "tests export-ignore\n"})
    tests = TESTS + TEST_TENTHS
    message = "cents reads 1.5 as 105\n\nFixes #7\nSigned-off-by: test"
    repository.commit("tenths", message, {MONEY: PADDED, TEST_FILE: tests})
    repository.commit("readme", "Describe it", {"README.md": "A till.\n"})
    tests = f"# Money.\n{tests}"
    repository.commit("tidy", "Tidy", {"src/till/__init__.py": "# A till.\n", TEST_FILE: tests})
    message = "share loses cents: use each, left_over = divmod(total, people)"
    repository.commit("shares", message, {MONEY: FAIR, TEST_FILE: tests + TEST_SHARES})
    return repository
