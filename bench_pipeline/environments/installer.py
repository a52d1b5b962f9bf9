"""Running uv, which finds the package index by its own settings."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from bench_pipeline.errors import InputError

_FIX = (
    "Each package needs a wheel, and the package index must be reachable the first time. "
    "Set UV_DEFAULT_INDEX to use another index."
)


def uv_pip(arguments: Sequence[str | Path], requirements: Sequence[str], folder: Path) -> str:
    """Only wheels are taken, so no package's code runs outside a sandbox."""
    options = ["--only-binary", ":all:", "--no-python-downloads", "-q"]
    result = subprocess.run(
        [sys.executable, "-m", "uv", "pip", *arguments, *options],
        input="\n".join(requirements),
        cwd=folder,
        env={"UV_SYSTEM_CERTS": "true", **os.environ, "NO_COLOR": "1"},
        capture_output=True,
        text=True,
        errors="replace",
        check=False,
    )
    if result.returncode:
        said = " ".join(result.stderr.split())[:1000]
        raise InputError(f"{', '.join(requirements)} cannot be installed. {_FIX} uv says: {said}")
    return result.stdout
