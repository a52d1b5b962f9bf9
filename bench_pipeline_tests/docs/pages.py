"""Following a page of the docs, by running its own shell blocks."""

import os
import re
import subprocess

from bench_pipeline_tests.support.forks import path_with_command
from bench_pipeline_tests.support.needs import CHECKOUT


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def blocks(text, kind="sh"):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def shell(folder, *scripts):
    """Returns what the commands print to standard output. Any that fails, fails the test."""
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(scripts).replace(" && ", "\n")],
        cwd=folder,
        env=os.environ | {"PATH": path_with_command()},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def save_files(folder, text):
    """Each block that follows a paragraph which starts with a file's name."""
    named = r"^`([\w/]+\.(?:toml|j2))` (?:.+\n)+\n```\w+\n((?s:.*?))^```"
    for name, content in re.findall(named, text, re.MULTILINE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
