"""The entries that a log has registered, and the variants that a warehouse has graded."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from bench_pipeline.config.submissions import model_family
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.scoring import SCOREBOARD
from bench_pipeline.warehouse.tables.verification import VARIANTS

REPLACED = "a later registration took its id"


class Variant(NamedTuple):
    suite: str
    config_digest: str
    answers_digest: str | None

    @classmethod
    def of(cls, row: Row) -> Self:
        return cls(*(row[name] for name in cls._fields))


def registered_entries(records: Sequence[Row]) -> dict[tuple[str, Variant], Row]:
    """Every entry that was ever registered on a suite, as its latest record has it."""
    entries: dict[tuple[str, Variant], Row] = {}
    for record in records:
        if record["kind"] == "withdrawal":
            for each in entries.values():
                if each["entry"] == record["entry"] and not each["withdrawn_reason"]:
                    each["withdrawn_reason"] = record["reason"]
        for new in record.get("entries", ()):
            for each in entries.values():
                if (each["entry"], each["suite"]) == (new["entry"], new["suite"]):
                    each["withdrawn_reason"] = each["withdrawn_reason"] or REPLACED
            key = new["entry"], Variant.of(new)
            first = entries.get(key, {}).get("registered_at", record["signed_at"])
            entries[key] = new | {"registered_at": first, "withdrawn_reason": None}
    return entries


def graded_variants(warehouse: Warehouse) -> dict[Variant, str]:
    """Each with its model's family. Nights from before `variants` are on the scoreboard only."""
    columns = [*Variant._fields, "model"]
    rows = warehouse.read(VARIANTS, columns=columns).to_pylist()
    known = {Variant.of(row)[:2] for row in rows}
    scores = warehouse.read(SCOREBOARD, columns=[*columns, "n_samples"]).to_pylist()
    rows += [
        row
        for row in scores
        if row["n_samples"] and (row["answers_digest"] or Variant.of(row)[:2] not in known)
    ]
    return {Variant.of(row): model_family(row["model"]) for row in rows}


def has_results(variant: Variant, graded: dict[Variant, str]) -> bool:
    """On any suite, and recorded answers under any model's name, so that renaming hides nothing."""
    return any(
        other.answers_digest == variant.answers_digest
        if other.answers_digest
        else other.config_digest == variant.config_digest
        for other in graded
    )
