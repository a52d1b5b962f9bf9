"""Reading the answers that a night's site may show."""

from collections import defaultdict

import pyarrow.compute as pc

from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.board.answers import MOST_SAMPLES, ShownAnswer, ShownProblem, shortened
from bench_pipeline.night.boards import held_out_ids
from bench_pipeline.night.context import Night
from bench_pipeline.redactor import Redactor
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import PROBLEM_SCORES
from bench_pipeline.tables.verification import CONTROLS, VERDICTS


class ShownAnswers:
    """An entry at a time, because all of a night's texts may not fit in memory."""

    def __init__(self, night: Night, search: HeldOutSearch) -> None:
        self._night, self._redactor, self._search = night, Redactor(night.project), search
        held_out = held_out_ids(night.warehouse, night.day)
        self._titles = {
            (row.suite, row.problem_id): row.title
            for row in night.rows(PROBLEMS)
            if row.problem_id not in held_out
        }
        self._gradings = {row.grading_digest for row in night.rows(CONTROLS) if row.grading_digest}

    def of(self, entry: str, config_digest: str) -> list[ShownProblem]:
        night, answers = self._night, self._answers(entry, config_digest)
        return [
            ShownProblem(
                suite=row.suite,
                problem_id=row.problem_id,
                title=self._titles[key],
                n_samples=row.n_samples,
                n_passed=row.n_passed,
                answers=answers[key][: row.n_planned],
            )
            for row in night.warehouse.nights(PROBLEM_SCORES, [night.day], entry=[entry])
            if (key := (row.suite, row.problem_id)) in self._titles
        ]

    def _answers(self, entry: str, config_digest: str) -> dict[tuple[str, str], list[ShownAnswer]]:
        warehouse = self._night.warehouse
        current = warehouse.read(VERDICTS, self._night.day, entry).filter(
            (pc.field("sample") < MOST_SAMPLES) & (pc.field("config_digest") == config_digest)
        )
        verdicts = [
            row
            for row in VERDICTS.from_arrow(current)
            if (row.suite, row.problem_id) in self._titles and row.grading_digest in self._gradings
        ]
        texts = warehouse.find(TEXTS, {row.text_digest for row in verdicts})
        answers = defaultdict(list)
        for row in verdicts:
            text = texts[row.text_digest].text if row.text_digest in texts else ""
            answers[row.suite, row.problem_id].append(
                ShownAnswer(
                    sample=row.sample,
                    outcome=row.outcome,
                    flags=[flag.kind for flag in row.flags or ()],
                    detail=self._shown(row.detail or ""),
                    text=self._shown(text),
                )
            )
        return answers

    def _shown(self, text: str) -> str:
        return self._search.screened(shortened(self._redactor.known(text)))
