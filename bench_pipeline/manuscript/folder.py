"""A report's folder. Writing it again loses nothing that a person put there."""

import json
from collections.abc import Mapping
from pathlib import Path

from bench_pipeline.config.file import Config
from bench_pipeline.digests import digest
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.files import read_text
from bench_pipeline.files.atomic import replacing
from bench_pipeline.files.writing import as_json
from bench_pipeline.manuscript import slots
from bench_pipeline.recompute.folder import sha256
from bench_pipeline.warehouse.store import Row

MARKDOWN, LATEX, PACKAGE = "manuscript.md", "manuscript.tex", "arxiv.tar.gz"
CHECKLIST, RECORD, KEPT = "checklist.md", "report.json", "kept"


def settings_digest(config: Config, day: str) -> str:
    """Of what the manuscript and the gate take from bench.toml, for that night."""
    own = config.report.model_dump(exclude={"bibliography", "judgements"}, exclude_defaults=True)
    tables = config.publication, *config.report.judgements_of(day)
    return digest([own, *(each.model_dump(exclude_defaults=True) for each in tables)])


def read_record(folder: Path) -> Row:
    """Without it, every file counts as changed by hand and no citation as checked."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
    except (FileNotFoundError, ValueError, RecursionError):
        return {}
    is_ours = isinstance(record, dict) and all(
        isinstance(record.get(name), dict) for name in ("files", "lookups")
    )
    return record if is_ours else {}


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

    def write(self, files: Mapping[str, bytes], record: Row) -> list[Path]:
        """Returns the copies that it kept, of files that had been changed by hand."""
        if self._read_manuscript() != self._manuscript:
            raise BenchError(f"{self.path / MARKDOWN} was saved meanwhile. Run the command again.")
        recorded = self.earlier.get("files", {})
        present = (f"figures/{each.name}" for each in self.path.glob("figures/*"))
        stale = [name for name in present if name in recorded and name not in files]
        record = record | {
            "outline_digest": self._outline_digest(files[MARKDOWN].decode()),
            "files": {name: sha256(data) for name, data in files.items()},
        }
        names = *files, *stale, *[RECORD] * (not self.earlier)
        changed = [self.path / name for name in names if self._is_changed(name, record)]
        if changed and not self.earlier and not self.written:
            raise InputError(
                f"the report would overwrite {changed[0]}, which it did not write. Nothing was "
                "changed. Move that away, or give --out another folder."
            )
        kept = []
        for path in changed:
            data = path.read_bytes()
            kept.append(self._put(f"{KEPT}/{sha256(data)[:8]}-{path.name}", data))
        for name, data in files.items():
            self._put(name, data)
        for name in stale:
            (self.path / name).unlink()
        self._put(RECORD, f"{as_json(record)}\n".encode())
        return kept

    def _put(self, name: str, data: bytes) -> Path:
        with replacing(self.path / name) as draft:
            draft.write_bytes(data)
        return self.path / name

    def _is_changed(self, name: str, record: Row) -> bool:
        """Whether the file holds something that neither the last report nor this one wrote."""
        records = filter(None, [self.earlier, record])
        if name == MARKDOWN:
            ours = [each.get("outline_digest") for each in records]
            return bool(self.written) and self._outline_digest(self._manuscript) not in ours
        data = path.read_bytes() if (path := self.path / name).is_file() else b""
        return bool(data) and all(sha256(data) != each["files"].get(name) for each in records)

    def _outline_digest(self, manuscript: str) -> str:
        """It leaves out the slots, and what an editor changes on saving."""
        return sha256(" ".join(slots.split(manuscript, self.path / MARKDOWN)[1].split()))

    def _read_manuscript(self) -> str:
        return read_text(path) if (path := self.path / MARKDOWN).exists() else ""
