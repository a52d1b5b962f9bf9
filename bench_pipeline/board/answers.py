"""An entry's results and answers on each problem that is not held out, for its page."""

from collections import defaultdict
from collections.abc import Callable
from datetime import date

from bench_pipeline.board.night_board import held_out_ids
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import PROBLEM_SCORES
from bench_pipeline.tables.verification import CONTROLS, VERDICTS
from bench_pipeline.warehouse.store import Row, Warehouse

MOST_SAMPLES = 5
MOST_CHARACTERS = 6000
_SHOWN = ["suite", "problem_id", "sample", "outcome", "detail", "flags"]
_DIGESTS = ["text_digest", "config_digest", "grading_digest"]


class PublicAnswers:
    def __init__(self, warehouse: Warehouse, day: date, redact: Callable[[str], str]) -> None:
        self._warehouse, self._day, self._redact = warehouse, day, redact
        held_out = held_out_ids(warehouse, day)
        self._problems = {
            (row["suite"], row["problem_id"]): row
            for row in warehouse.dicts(PROBLEMS, day)
            if row["problem_id"] not in held_out
        }
        self._gradings = {row["grading_digest"] for row in warehouse.dicts(CONTROLS, day)}

    def of(self, entry: str, config_digest: str) -> list[Row]:
        """Rows of `problem_scores`, each with its title and its first few answers."""
        verdicts = [
            row
            for row in self._warehouse.read(
                VERDICTS, self._day, entry, _SHOWN + _DIGESTS
            ).to_pylist()
            if (row["suite"], row["problem_id"]) in self._problems
            and row["sample"] < MOST_SAMPLES
            and row["config_digest"] == config_digest
            and row["grading_digest"] in self._gradings
        ]
        texts = self._warehouse.find_dicts(TEXTS, {row["text_digest"] for row in verdicts})
        answers = defaultdict(list)
        for row in verdicts:
            text = texts.get(row["text_digest"], {}).get("text")
            shown = {"text": self._cut(text), "detail": self._cut(row["detail"])}
            answers[row["suite"], row["problem_id"]].append(row | shown)
        return [
            row | {"title": problem["title"], "answers": answers[key][: row["n_planned"]]}
            for row in self._warehouse.night_dicts(PROBLEM_SCORES, [self._day], entry=[entry])
            if (problem := self._problems.get(key := (row["suite"], row["problem_id"])))
        ]

    def _cut(self, text: str | None) -> str:
        text = self._redact(text or "")
        rest = len(text) - MOST_CHARACTERS
        return f"{text[:MOST_CHARACTERS]}\n[and {rest:,} more characters]" if rest > 0 else text
