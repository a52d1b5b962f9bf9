"""Paid replies go to disk as they arrive, and into Parquet when a run ends or resumes."""

import json
import os
from datetime import date

from bench_pipeline.digests import text_digest
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.generation import REPLIES, TEXTS


class Journal:
    """One entry's unsettled replies. Hold the entry's lock while using it."""

    def __init__(self, warehouse: Warehouse, entry: str) -> None:
        self._warehouse = warehouse
        self._path = warehouse.root / "journal" / f"{entry}.jsonl"

    def save(self, reply: Row) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        with self._path.open("a", encoding="utf-8") as file:
            file.write(json.dumps(reply, default=str) + "\n")
            file.flush()
            os.fsync(file.fileno())

    def settle(self) -> None:
        """Safe to repeat after a kill at any point, because both tables ignore known rows."""
        if not self._path.exists():
            return
        *whole_lines, _cut_short = self._path.read_text("utf-8").split("\n")
        replies = [json.loads(line) for line in whole_lines]
        digests = store_texts(self._warehouse, [reply.pop("text") for reply in replies])
        for reply, digest in zip(replies, digests, strict=True):
            reply.update(text_digest=digest, generated_on=date.fromisoformat(reply["generated_on"]))
        self._warehouse.add(REPLIES, replies)
        self._path.unlink()


def store_texts(warehouse: Warehouse, texts: list[str]) -> list[str]:
    rows = [{"text_digest": text_digest(text), "text": text} for text in texts]
    warehouse.add(TEXTS, rows)
    return [row["text_digest"] for row in rows]
