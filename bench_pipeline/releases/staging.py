"""Writing a release to a folder, where only what an earlier release wrote is ever replaced."""

import json
from contextlib import suppress
from datetime import date
from pathlib import Path

from pydantic import BaseModel, Field

from bench_pipeline.digests import bytes_digest
from bench_pipeline.errors import InputError
from bench_pipeline.files.atomic import replacing
from bench_pipeline.files.writing import as_json
from bench_pipeline.releases.release import Release, Staged
from bench_pipeline.site.rendering import GENERATOR

INDEX = "release.json"

# Each file's path and digest.
_Listed = set[tuple[str, str]]


class StagedIndex(BaseModel):
    """What is read back from release.json."""

    target: str
    version: str = Field(pattern=r"^\d{4}-\d\d-\d\d-")
    bundle_digest: str
    files: dict[str, str]

    @property
    def day(self) -> date:
        return date.fromisoformat(self.version[:10])

    def difference_from(self, release: Release) -> str | None:
        """Settings may differ, for staging is how one learns which are missing."""
        if self.bundle_digest != release.bundle.digest:
            return f"the evidence of {self.day} has changed"
        if not release.report and self.files.keys() & {"report.zip", "report/report.json"}:
            return "it has a report, and this command has no --report"
        return None


def staged_in(folder: Path, target: str) -> StagedIndex | None:
    try:
        index = StagedIndex.model_validate_json((folder / INDEX).read_bytes())
    except (OSError, ValueError):
        return None  # `write_staged` refuses an index that is not ours
    return index if index.target == target else None


def write_staged(folder: Path, target: str, release: Release, staged: Staged) -> None:
    digests = {name: bytes_digest(data) for name, data in sorted(staged.files.items())}
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a new or empty folder.")
    earlier = _still_ours(folder)
    # Even with the same bytes, a file is not taken over: the next release might delete it.
    for name in digests:
        if (obstacle := _obstacle(folder, name)) or (
            (found := _digest(folder / name)) and (name, found) not in earlier
        ):
            raise _not_ours(obstacle or folder / name)
    index = {
        "generator": GENERATOR,
        "target": target,
        "version": release.version,
        "bundle_digest": release.bundle.digest,
        "is_draft": release.is_draft,
        "missing": staged.missing,
        "files": digests,
    }
    # Until the last write the index lists both releases, so a kill leaves no file unclaimed.
    _write(folder / INDEX, as_json(index | {"earlier": sorted(earlier)}).encode())
    for name, data in staged.files.items():
        _write(folder / name, data)
    for name in {name for name, _ in earlier} - digests.keys():
        (folder / name).unlink()
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (folder / parent).rmdir()
    _write(folder / INDEX, f"{as_json(index)}\n".encode())


def _still_ours(folder: Path) -> _Listed:
    """A file that has been edited since it was staged is the user's."""
    path = folder / INDEX
    if _obstacle(folder, INDEX):
        raise _not_ours(path)
    if not path.exists():
        return set()
    try:
        index = json.loads(path.read_bytes())
        if index["generator"] == GENERATOR:
            return {
                (name, listed)
                for name, listed in (*index["files"].items(), *index.get("earlier", ()))
                if not _obstacle(folder, name) and _digest(folder / name) == listed
            }
    except (ValueError, KeyError, TypeError, AttributeError):
        pass
    raise _not_ours(path)


def _obstacle(folder: Path, name: str) -> Path | None:
    """Whatever keeps the name from being a plain file inside the folder."""
    if Path(name).is_absolute() or ".." in Path(name).parts:
        return folder / name
    for part in (Path(name), *Path(name).parents[:-1]):
        path = folder / part
        is_right_kind = path.is_file() if part == Path(name) else path.is_dir()
        if path.is_symlink() or (path.exists() and not is_right_kind):
            return path
    return None


def _digest(path: Path) -> str | None:
    return bytes_digest(path.read_bytes()) if path.exists() else None


def _not_ours(path: Path) -> InputError:
    return InputError(
        f"the release would overwrite {path}, which it did not write or which has been edited. "
        "Nothing was changed. Move that away, or name a new folder."
    )


def _write(path: Path, data: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(data)
