"""Following a page of the docs, by running its own shell blocks."""

import os
import re
import subprocess
import sys
from pathlib import Path

from bench_pipeline_tests.support.needs import CHECKOUT


def page(name):
    return (CHECKOUT / "docs" / name).read_text()


def blocks(text, kind="sh"):
    return re.findall(rf"^```{kind}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def shell(folder, *scripts):
    """Returns what the commands print to standard output. Any that fails, fails the test."""
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    done = subprocess.run(
        ["bash", "-euo", "pipefail", "-c", "\n".join(scripts).replace(" && ", "\n")],
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stdout + done.stderr
    return done.stdout


def save_cpp_profile(folder):
    named = r"^`(languages/cpp/\S+)`.*?^```\w+\n(.*?)^```"
    for name, text in re.findall(named, page("adding-a-language.md"), re.DOTALL | re.MULTILINE):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
