"""A report's folder. Writing it again loses nothing that a person put there."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path

from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_text
from bench_pipeline.publishing.exports import as_json
from bench_pipeline.publishing.report import slots
from bench_pipeline.warehouse.atomic import replacing
from bench_pipeline.warehouse.store import Row

MARKDOWN, LATEX, PACKAGE = "manuscript.md", "manuscript.tex", "arxiv.tar.gz"
CHECKLIST, RECORD, KEPT = "checklist.md", "report.json", "kept"


class ReportFolder:
    def __init__(self, path: Path) -> None:
        if path.exists() and not path.is_dir():
            raise InputError(f"{path} is a file. Name a folder.")
        self.path = path
        self._manuscript = self._read_manuscript()
        self.written: dict[str, str] = {}
        if self._manuscript.strip():
            self.written = slots.split(self._manuscript, path / MARKDOWN)[0]
        self.earlier = self._read_record()

    def write(self, files: Mapping[str, bytes], record: Row) -> list[Path]:
        """Returns the copies that it kept, of files that had been changed by hand."""
        if self._read_manuscript() != self._manuscript:
            raise BenchError(f"{self.path / MARKDOWN} was saved meanwhile. Run the command again.")
        digests = {name: self._digest(name, data) for name, data in files.items()}
        recorded = self.earlier.get("files", {})
        present = (f"figures/{each.name}" for each in self.path.glob("figures/*"))
        stale = [name for name in present if name in recorded and name not in files]
        kept = []
        for name in (*files, *stale, *[RECORD] * (not self.earlier)):
            data = path.read_bytes() if (path := self.path / name).is_file() else b""
            ours = recorded.get(name), digests.get(name)
            if data.strip() and self._digest(name, data) not in ours:
                mark = hashlib.sha256(data).hexdigest()[:8]
                kept.append(self._put(f"{KEPT}/{mark}-{path.name}", data))
        for name, data in files.items():
            self._put(name, data)
        for name in stale:
            (self.path / name).unlink()
        self._put(RECORD, f"{as_json(record | {'files': digests})}\n".encode())
        return kept

    def _put(self, name: str, data: bytes) -> Path:
        with replacing(self.path / name) as draft:
            draft.write_bytes(data)
        return self.path / name

    def _digest(self, name: str, data: bytes) -> str:
        """The manuscript's leaves out the slots, and what an editor changes on saving."""
        if name == MARKDOWN:
            rest = slots.split(data.decode("utf-8-sig"), self.path / name)[1]
            data = " ".join(rest.split()).encode()
        return hashlib.sha256(data).hexdigest()

    def _read_manuscript(self) -> str:
        return read_text(path) if (path := self.path / MARKDOWN).exists() else ""

    def _read_record(self) -> Row:
        """Without it, every file counts as changed by hand and no citation as checked."""
        try:
            record = json.loads((self.path / RECORD).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        is_ours = isinstance(record, dict) and all(
            isinstance(record.get(name), dict) for name in ("files", "lookups")
        )
        return record if is_ours else {}
