"""What a program changed in a tree, found by looking at the files and not by asking its git."""

import gzip  # noqa: F401  # tarfile would import it later, when the host's files are gone
import os
import stat
import tarfile
from contextlib import suppress
from pathlib import Path

_MOST_FILE_BYTES = 4 << 20
# New folders that tools make.
_BY_PRODUCTS = ("__pycache__", "node_modules", "target", "build", "dist", "venv", "htmlcov")


def changes_in(folder: Path, archive: str) -> dict[str, str | None]:
    """The text of each file that is new or changed, and None for each that is gone."""
    found: dict[str, str | None] = {}
    known: set[str] = set()
    with tarfile.open(archive) as tree:
        for member in tree:
            known.update(map(str, [Path(member.name), *Path(member.name).parents]))
            if not (member.isfile() and (original := tree.extractfile(member))):
                continue
            if not os.path.lexists(path := folder / member.name):
                found[member.name] = None
            elif (text := _text(path)) is not None and text.encode() != original.read():
                found[member.name] = text
    for parent, folders, files in os.walk(folder):
        here = Path(parent).relative_to(folder)
        folders[:] = [each for each in folders if str(here / each) in known or _is_meant(each)]
        for name in (str(here / each) for each in files if _is_meant(each)):
            if (
                name not in known
                and name.isprintable()
                and (text := _text(folder / name)) is not None
            ):
                found[name] = text
    return found


def _is_meant(name: str) -> bool:
    return name[0] != "." and name not in _BY_PRODUCTS and not name.endswith(".egg-info")


def _text(path: Path) -> str | None:
    """Only a plain file in the scratch folder: a link could lead to our own memory."""
    with suppress(OSError, UnicodeDecodeError):
        about = path.lstat()
        is_plain = stat.S_ISREG(about.st_mode) and path.resolve().is_relative_to("/tmp")
        if is_plain and about.st_size <= _MOST_FILE_BYTES:
            return path.read_bytes().decode()
    return None
