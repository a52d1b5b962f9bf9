"""Finding a profile's toolchain on this host."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from bench_pipeline.errors import InputError
from bench_pipeline.languages.profile import ToolchainSearch
from bench_pipeline.languages.python_toolchain import python_toolchain
from bench_pipeline.sandbox.toolchain import Toolchain

_C_PROGRAMS = ("as", "ld", "collect2", "lto-wrapper")
_C_FILES = (
    *("crt1.o", "Scrt1.o", "crti.o", "crtn.o"),
    *("crtbegin.o", "crtbeginS.o", "crtend.o", "crtendS.o"),
    *("liblto_plugin.so", "libgcc.a", "libgcc_eh.a", "libgcc_s.so", "libgcc_s.so.1"),
    *("libc.so", "libc.so.6", "libc_nonshared.a", "libm.so", "libm.so.6", "libmvec.so.1"),
    *(f"lib{name}.{kind}" for name in ("dl", "pthread", "rt", "util") for kind in ("a", "so")),
)


def variable_for(language: str) -> str:
    return f"BENCH_PIPELINE_{language.upper().replace('-', '_').replace('.', '_')}"


def find_toolchain(language: str, search: ToolchainSearch, setting: Path | None) -> Toolchain:
    """By the setting, else a variable, else the PATH."""
    variables = [variable_for(language), *filter(None, [search.variable])]
    named = setting or next(filter(None, map(os.environ.get, variables)), search.program)
    fix = (
        f"Put `{search.program}` on the PATH, or name it with {variables[0]} or with `toolchain` "
        f"under [language.{language}]. {search.install or ''}"
    ).strip()
    if not (program := shutil.which(named)):
        raise InputError(f"the {language} toolchain is missing: there is no program {named}. {fix}")
    try:
        return _described(Path(program).absolute(), search)
    except (OSError, subprocess.SubprocessError) as error:
        said = getattr(error, "stderr", None) or error
        raise InputError(
            f"the {language} toolchain does not work: {str(said).strip()[-300:]} {fix}"
        ) from None


@cache
def _described(program: Path, search: ToolchainSearch) -> Toolchain:
    if search.locate:
        program = Path(_output(["sh", "-ec", search.locate], program).strip())
    version = _output([program, *search.version], program).strip().partition("\n")[0]
    listed = _output(["sh", "-ec", search.files], program).splitlines() if search.files else []
    programs, files = _c_linker(search.links_with) if search.links_with else ([], [])
    files += [Path(line) for line in listed if line.startswith("/") and Path(line).exists()]
    python = python_toolchain()
    return replace(
        python, version=version, paths=(*python.paths, *files), programs=(program, *programs)
    )


def _c_linker(driver: str) -> tuple[list[Path], list[Path]]:
    """The programs and files with which a C compiler's driver links an executable."""
    if not (found := shutil.which(driver)):
        raise OSError(f"it links with `{driver}`, which is not on the PATH.")
    compiler = Path(found)
    names = (
        _output([compiler, f"-print-prog-name={name}"], compiler).strip() for name in _C_PROGRAMS
    )
    files = (
        Path(_output([compiler, f"-print-file-name={name}"], compiler).strip()) for name in _C_FILES
    )
    programs = [Path(path) for path in map(shutil.which, names) if path]
    return [compiler, *programs], [path for path in files if path.is_absolute()]


def _output(command: Sequence[str | Path], program: Path) -> str:
    # Elsewhere, because some toolchains keep state in the folder that they are run from.
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"PROGRAM": str(program)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=120,
            check=True,
        )
    return result.stdout or result.stderr
