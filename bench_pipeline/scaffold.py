"""The starter project that `init` writes."""

import shutil
from pathlib import Path

from bench_pipeline.errors import InputError, abbreviated

_PARTS = (
    *("corpus", "warehouse/README.md", "warehouse/queries"),
    *("dagster.yaml", "workspace.yaml", "bench.toml"),
)
_IGNORED = """\
.dagster/
.tmp_dagster_home*/
/site/
/warehouse/*
!/warehouse/README.md
!/warehouse/queries/
"""


def starter_folder() -> Path:
    """A wheel carries the starter inside the package; a checkout is the starter itself."""
    package = Path(__file__).parent
    return package / "starter" if (package / "starter").is_dir() else package.parent


def write_starter(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder.")
    if taken := [part for part in _PARTS if (folder / part).exists()]:
        raise InputError(f"{folder} already has {abbreviated(taken)}. Name a new or empty folder.")
    for part in _PARTS:
        source, target = starter_folder() / part, folder / part
        target.parent.mkdir(parents=True, exist_ok=True)
        if source.is_dir():
            unwanted = shutil.ignore_patterns("__pycache__")
            shutil.copytree(source, target, ignore=unwanted, copy_function=shutil.copyfile)
        else:
            shutil.copyfile(source, target)
    with (folder / ".gitignore").open("a", encoding="utf-8") as file:
        file.write(f"\n{_IGNORED}" if file.tell() else _IGNORED)
