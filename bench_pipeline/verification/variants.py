"""Every configuration and file of answers that was graded, whatever became of its night."""

from collections.abc import Iterable

from bench_pipeline.digests import digest, text_digest
from bench_pipeline.warehouse.store import Row, Warehouse
from bench_pipeline.warehouse.tables.verification import VARIANTS


def answer_marks(answers: Iterable[tuple[str, int, str]]) -> dict[str, str]:
    """A short digest of each answer, by problem and sample. White space does not count."""
    return {
        f"{problem_id}#{sample}": text_digest("".join(text.split()))[:12]
        for problem_id, sample, text in answers
    }


def note_variant(warehouse: Warehouse, model: str, answers: list[tuple[Row, str]]) -> None:
    """Each answer is a row of `generations` and its text."""
    first = answers[0][0]
    row = {name: first[name] for name in ("suite", "config_digest", "answers_digest")}
    row |= {"variant_digest": digest(row), "model": model}
    if first["answers_digest"]:
        marks = answer_marks((each["problem_id"], each["sample"], text) for each, text in answers)
        row["answer_marks"] = [f"{mark} {place}" for place, mark in marks.items()]
    warehouse.add(VARIANTS, [row | {name: first[name] for name in ("run_date", "entry")}])
