"""A report's folder. Writing it again loses nothing that a person put there."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic import BaseModel

from bench_pipeline.config.file import Config
from bench_pipeline.digests import bytes_digest, digest, text_digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing
from bench_pipeline.files.writing import as_json
from bench_pipeline.manuscript import slots

MARKDOWN, LATEX, PACKAGE = "manuscript.md", "manuscript.tex", "arxiv.tar.gz"
CHECKLIST, RECORD, KEPT = "checklist.md", "report.json", "kept"


def settings_digest(config: Config, day: str) -> str:
    """Of what the manuscript and its decision take from bench.toml, for that night."""
    own = config.report.model_dump(exclude={"bibliography", "judgements"}, exclude_defaults=True)
    tables = config.publication, *config.report.judgements_of(day)
    return digest([own, *(each.model_dump(exclude_defaults=True) for each in tables)])


class ReportRecord(BaseModel):
    """What is read back from report.json."""

    # Each one's digest.
    files: dict[str, str]
    # The titles that each identifier was found to have.
    lookups: dict[str, list[str]]
    outline_digest: str | None = None
    bundle_digest: str | None = None
    settings_digest: str | None = None
    decision: str | None = None


def read_record(folder: Path) -> ReportRecord | None:
    """Without it, every file counts as changed by hand and no citation as checked."""
    try:
        return ReportRecord.model_validate(json.loads((folder / RECORD).read_bytes()))
    except (FileNotFoundError, ValueError, RecursionError):
        return None


class ReportFolder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder.")
        self.path = path
        self._manuscript = self._read_manuscript()
        self.written: dict[str, str] = {}
        if self._manuscript.strip():
            self.written = slots.split(self._manuscript, path / MARKDOWN)[0]
        self.earlier = read_record(path)

    def write(self, files: Mapping[str, bytes], record: Mapping[str, object]) -> list[Path]:
        """Returns the copies that it kept, of files that had been changed by hand."""
        if self._read_manuscript() != self._manuscript:
            raise BenchError(f"{self.path / MARKDOWN} was saved meanwhile. Run the command again.")
        recorded = self.earlier.files if self.earlier else {}
        present = (f"figures/{each.name}" for each in self.path.glob("figures/*"))
        stale = [name for name in present if name in recorded and name not in files]
        outline = self._outline_digest(files[MARKDOWN].decode())
        digests = {name: bytes_digest(data) for name, data in files.items()}
        names = *files, *stale, *[RECORD] * (not self.earlier)
        changed = [self.path / name for name in names if self._is_changed(name, outline, digests)]
        if changed and not self.earlier and not self.written:
            raise InputError(
                f"the report would overwrite {changed[0]}, which it did not write. Nothing was "
                "changed. Move that away, or give --out another folder."
            )
        kept = []
        for path in changed:
            data = path.read_bytes()
            kept.append(self._put(f"{KEPT}/{bytes_digest(data)[:8]}-{path.name}", data))
        for name, data in files.items():
            self._put(name, data)
        for name in stale:
            (self.path / name).unlink()
        record = {**record, "outline_digest": outline, "files": digests}
        self._put(RECORD, f"{as_json(record)}\n".encode())
        return kept

    def _put(self, name: str, data: bytes) -> Path:
        with replacing(self.path / name) as draft:
            draft.write_bytes(data)
        return self.path / name

    def _is_changed(self, name: str, outline: str, digests: Mapping[str, str]) -> bool:
        """Whether the file holds something that neither the last report nor this one wrote."""
        if name == MARKDOWN:
            ours = outline, self.earlier and self.earlier.outline_digest
            return bool(self.written) and self._outline_digest(self._manuscript) not in ours
        data = path.read_bytes() if (path := self.path / name).is_file() else b""
        known = digests.get(name), self.earlier and self.earlier.files.get(name)
        return bool(data) and bytes_digest(data) not in known

    def _outline_digest(self, manuscript: str) -> str:
        """It leaves out the slots, and what an editor changes on saving."""
        return text_digest(" ".join(slots.split(manuscript, self.path / MARKDOWN)[1].split()))

    def _read_manuscript(self) -> str:
        return read_text(path) if (path := self.path / MARKDOWN).exists() else ""
