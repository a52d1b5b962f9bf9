"""Finding a profile's toolchain on this host."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from bench_pipeline.digests import digest
from bench_pipeline.environments.programs import conda_home, from_conda_forge, made_once
from bench_pipeline.errors import InputError
from bench_pipeline.languages.profile import ToolchainSearch
from bench_pipeline.languages.python_toolchain import python_toolchain
from bench_pipeline.sandbox.toolchain import RootFiles, Toolchain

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


def _wanted(language: str, search: ToolchainSearch, setting: Path | None) -> Path | str:
    """By the setting, else a variable, else the PATH, else where we installed it."""
    variables = [variable_for(language), *filter(None, [search.variable])]
    if named := setting or next(filter(None, map(os.environ.get, variables)), None):
        return named
    home = (
        search.conda and not shutil.which(search.program) and conda_home(*search.conda.split("="))
    )
    return home / "bin" / search.program if home else search.program


def provide(language: str, search: ToolchainSearch, setting: Path | None) -> None:
    is_lacking = _wanted(language, search, setting) == search.program and not shutil.which(
        search.program
    )
    if is_lacking and search.conda and shutil.which("micromamba"):
        from_conda_forge(*search.conda.split("="))


def find_toolchain(language: str, search: ToolchainSearch, setting: Path | None) -> Toolchain:
    named = _wanted(language, search, setting)
    installs = (
        search.conda and f"With `micromamba` on the PATH, the first run installs {search.conda}."
    )
    fix = f"Put `{search.program}` on the PATH, or name it with {variable_for(language)} or with "
    fix += f"`toolchain` under [language.{language}]."
    fix = " ".join(filter(None, [fix, installs, search.install]))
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
    beside = f"{program.resolve().parent}:{os.environ.get('PATH', '')}"
    companions = [Path(e) for name in search.runs_with if (e := shutil.which(name, path=beside))]
    if len(companions) < len(search.runs_with):
        raise OSError(f"it needs {' and '.join(search.runs_with)}, which is not on the PATH.")
    if search.locate:
        program = Path(_output(["sh", "-ec", search.locate], program).strip())
    version = _output([program, *search.version], program, companions).strip().partition("\n")[0]
    listed = _output(["sh", "-ec", search.files], program).splitlines() if search.files else []
    programs, files = _c_linker(search.links_with) if search.links_with else ([], [])
    files += [Path(line) for line in listed if line.startswith("/") and Path(line).exists()]
    python = python_toolchain()
    return replace(
        python,
        version=version,
        paths=(*python.paths, *files),
        programs=(program, *companions, *programs),
    )


@dataclass(frozen=True)
class Preparation:
    """What a toolchain builds once for every answer to read, such as its standard library."""

    language: str
    search: ToolchainSearch
    setting: Path | None

    def folder(self) -> Path:
        toolchain = find_toolchain(self.language, self.search, self.setting)
        program, script = toolchain.programs[0], str(self.search.prepare)
        key = digest([RootFiles.of(toolchain).content_digest, script])

        def prepare(home: Path) -> None:
            home.mkdir(parents=True)
            try:
                _output(
                    ["sh", "-ec", f'umask 022; cd "$0"; chmod 755 .\n{script}', home],
                    program,
                    timeout_s=1800,
                )
            except subprocess.SubprocessError as error:
                said = str(getattr(error, "stderr", error)).strip()[-300:]
                raise InputError(
                    f"the {self.language} toolchain's `prepare` script failed: {said}"
                ) from None

        return made_once(f"prepared-{self.language}", key[:16], prepare)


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


def _output(
    command: Sequence[str | Path],
    program: Path,
    beside: Sequence[Path] = (),
    timeout_s: float = 120,
) -> str:
    folders = [*(str(each.parent) for each in beside), os.environ.get("PATH", "")]
    # Elsewhere, because some toolchains keep state in the folder that they are run from.
    with tempfile.TemporaryDirectory() as folder:
        result = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"PROGRAM": str(program), "PATH": ":".join(folders)},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=timeout_s,
            check=True,
        )
    return result.stdout or result.stderr
