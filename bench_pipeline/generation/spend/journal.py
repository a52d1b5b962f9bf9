"""Paid work goes to disk as it arrives, and into Parquet when a run ends or resumes."""

from collections.abc import Collection
from contextlib import AbstractContextManager
from datetime import date
from typing import Any

from bench_pipeline.config.entries import Entry
from bench_pipeline.digests import digest, text_digest
from bench_pipeline.files import appended_lines as lines
from bench_pipeline.generation.identity import request_settings
from bench_pipeline.tables.generation import ATTEMPTS, REPLIES, TEXTS
from bench_pipeline.tables.schema import Table
from bench_pipeline.warehouse.store import Row, Warehouse

_TEXTS = {"text": "text_digest", "transcript": "transcript_digest"}


class Journal:
    """Unsettled replies and attempts. Entries that can make the same request share one."""

    def __init__(self, warehouse: Warehouse, entry: Entry) -> None:
        self._warehouse = warehouse
        self._name = digest([request_settings(entry), entry.conditions.digests])[:32]
        self._path = warehouse.root / "journal" / f"{self._name}.jsonl"

    def held(self) -> AbstractContextManager[None]:
        """Hold it to save or settle. Whoever waits for it finds the replies paid for."""
        return self._warehouse.lock(f"journal-{self._name}")

    def save(self, table: Table[Any], row: Row, is_paid: bool = True) -> None:
        lines.append(self._path, {"table": table.name, "row": row}, must_survive=is_paid)

    def known(self, table: Table[Any], digests: Collection[str]) -> dict[str, Row]:
        """Settled or not. It writes nothing, so it needs no lock."""
        unsettled = {row["request_digest"]: row for row in self._unsettled(table)}
        found = self._warehouse.find_dicts(table, digests)
        return {each: unsettled[each] for each in digests if each in unsettled} | found

    def settle(self) -> None:
        """Safe to repeat after a kill at any point, because the tables ignore known rows."""
        for table in (REPLIES, ATTEMPTS) if self._path.exists() else ():
            rows, texts = self._unsettled(table), []
            for row in rows:
                row["generated_on"] = date.fromisoformat(row["generated_on"])
                for name in _TEXTS.keys() & row.keys():
                    texts.append(row.pop(name))
                    row[_TEXTS[name]] = text_digest(texts[-1])
            store_texts(self._warehouse, texts)
            self._warehouse.add(table, rows)
        self._path.unlink(missing_ok=True)

    def _unsettled(self, table: Table[Any]) -> list[Row]:
        return [each["row"] for each in lines.read(self._path)[0] if each["table"] == table.name]


def store_texts(warehouse: Warehouse, texts: list[str]) -> list[str]:
    rows = [{"text_digest": text_digest(text), "text": text} for text in texts]
    warehouse.add(TEXTS, rows)
    return [row["text_digest"] for row in rows]
