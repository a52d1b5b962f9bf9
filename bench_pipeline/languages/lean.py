"""Lean 4. It has no functions or programs to be tested, only proofs."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NoReturn

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.environments.programs import conda_home, from_conda_forge
from bench_pipeline.errors import InputError
from bench_pipeline.languages.language import Language
from bench_pipeline.languages.python_toolchain import python_toolchain
from bench_pipeline.sandbox.toolchain import Toolchain

PINNED = "lean4", "4.33.0"
_VARIABLE = "BENCH_PIPELINE_LEAN"
_ONLY_PROOFS = "Lean takes only proof problems"


class Lean(Language):
    version_command = ("lean", "--version")

    def provide(self) -> None:
        if not _named(self.settings.toolchain):
            from_conda_forge(*PINNED)

    def toolchain(self) -> Toolchain:
        """Its 3 GB are shown to each proof, and are no part of an image."""
        return replace(python_toolchain(), version=self.installed_at(self.settings.toolchain)[1])

    @staticmethod
    def installed_at(setting: Path | None) -> tuple[Path, str]:
        """Its folder and its version."""
        pinned = conda_home(*PINNED)
        if not (program := _named(setting) or (pinned and pinned / "bin/lean")):
            raise InputError(
                f"Lean is not installed. With `micromamba` on the PATH, the first proof to be "
                f"graded installs {PINNED[1]}. Or name your own with {_VARIABLE}."
            )
        return _described(str(program))

    def opening(self, problem: Problem) -> str:
        return problem.prompt

    def unsupported(self, problem: Problem) -> str:
        return _ONLY_PROOFS

    def _refuse(self, *given: Any) -> NoReturn:
        raise InputError(f"{_ONLY_PROOFS}.")

    example = function = returning = check = wrong_answers = flags = _extract = _refuse  # type: ignore[assignment]


def _named(setting: Path | None) -> Path | str | None:
    return setting or os.environ.get(_VARIABLE) or shutil.which("lean")


@cache
def _described(program: str) -> tuple[Path, str]:
    try:
        prefix, said = (
            subprocess.check_output([program, option], text=True, timeout=60)
            for option in ("--print-prefix", "--version")
        )
    except (OSError, subprocess.SubprocessError) as error:
        raise InputError(f"{program} does not run as Lean: {error}") from None
    version = re.search(r"version ([^\s,)]+)", said)
    return Path(prefix.strip()).resolve(), f"Lean {version[1] if version else said.strip()}"
