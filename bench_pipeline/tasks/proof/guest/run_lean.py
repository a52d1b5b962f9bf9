"""Compiles an answer; or, once all of its processes have ended, checks what it compiled."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

_COMPILED = Path(os.environ.get("HOME", "/"), "answer/Main.olean")


def lean(folder: Path, *arguments: str) -> "subprocess.CompletedProcess[str]":
    lake = Path(os.environ.get("LAKE", "/nothing"))
    modules = [*lake.glob("build/lib/lean"), *sorted(lake.glob("packages/*/.lake/build/lib/lean"))]
    programs = f"{os.environ['LEAN']}/bin"
    variables = {"PATH": programs, "LEAN_PATH": ":".join(map(str, modules)) or "/nothing"}
    return subprocess.run(
        [f"{programs}/lean", "--threads=2", *arguments],
        cwd=folder,
        env=variables | {"LEAN_SYSROOT": os.environ["LEAN"]},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )


def compiled(folder: Path, source: str) -> dict[str, Any]:
    # Both sides have one module name, because private names hold it.
    (folder / "Main.lean").write_text(source, errors="replace")
    done = lean(folder, "-o", "Main.olean", "Main.lean")
    return {"fault": done.stdout[:20_000] or "Lean crashed"} if done.returncode else {}


def main(given: dict[str, str]) -> dict[str, Any]:
    if "checker" not in given:
        _COMPILED.parent.mkdir()
        return compiled(_COMPILED.parent, given["answer"])
    folder = Path(tempfile.mkdtemp())
    if failure := compiled(folder, given["stated"]):
        return failure
    (folder / "Check.lean").write_text(given["checker"])
    checked = lean(folder, "--run", "Check.lean", "Main.olean", str(_COMPILED), given["name"])
    return {"said": checked.stdout.strip()[:500]}


if __name__ == "__main__":
    print(json.dumps(main(json.load(sys.stdin))))
