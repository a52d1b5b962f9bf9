"""The page of each public problem, and those of its transcripts."""

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from bench_pipeline.board import figures, transcripts
from bench_pipeline.board.answers import ShownAnswer, ShownProblem
from bench_pipeline.board.board import Board, having
from bench_pipeline.scoring.results import EntryResults
from bench_pipeline.site import paths, prose
from bench_pipeline.site.grid import Cell, Grid
from bench_pipeline.site.rendering import natural, page

_USAGE = (
    ("output_tokens", lambda mean: f"{figures.tokens(mean)} tokens out"),
    ("latency_s", figures.seconds),
    ("cost_usd", figures.price),
)


class Alike(NamedTuple):
    """An answer, and the samples that gave it."""

    answer: ShownAnswer
    samples: list[int]


class EntryAnswers(NamedTuple):
    entry: str
    cell: Cell
    n_samples: int
    # The mean of each kind of usage that is known.
    usage: list[str]
    answers: list[Alike]


def problem_files(
    board: Board, grid: Grid, problems: Iterable[ShownProblem], **shared: Any
) -> Iterator[tuple[str, str]]:
    public, rows = grid.public, {row.id: row for row in grid.rows}
    places = {problem.id: place for place, problem in enumerate(public.results.problems)}
    order = sorted(public.ids, key=natural)
    neighbours = dict(
        zip(order, zip([None, *order], [*order[1:], None], strict=False), strict=False)
    )
    shared |= {"paths": paths, "prose": prose, "suite": grid.suite, "limits": transcripts}
    for problem in problems:
        own, place = defaultdict(list), places.get(problem.id)
        for answer in problem.answers:
            own[answer.entry].append(answer)
        results = (
            [
                _entry_answers(entry, place, cell, own[entry.id])
                for entry, cell in zip(grid.entries, rows[problem.id].cells, strict=True)
            ]
            if place is not None
            else []
        )
        yield page(
            paths.problem_path(grid.suite, problem.id),
            "problem.html",
            board,
            problem=problem,
            title=public.titles.get(problem.id),
            facts=None if place is None else public.results.problems[place],
            status=public.unscored.get(problem.id),
            errata=having(board.errata, suite=grid.suite, problem_id=problem.id),
            neighbours=neighbours[problem.id],
            results=results,
            **shared,
        )
        for answer in (each for each in problem.answers if each.transcript):
            path = paths.transcript_path(grid.suite, problem.id, answer.entry, answer.sample)
            yield page(path, "transcript.html", board, problem=problem, answer=answer, **shared)


def _entry_answers(
    entry: EntryResults, place: int, cell: Cell, answers: Sequence[ShownAnswer]
) -> EntryAnswers:
    means = ((float(entry.usage[name][place]), shown) for name, shown in _USAGE)
    usage = [shown(mean) for mean, shown in means if not math.isnan(mean)]
    return EntryAnswers(entry.id, cell, int(entry.graded[place]), usage, _distinct(answers))


def _distinct(answers: Sequence[ShownAnswer]) -> list[Alike]:
    found: dict[object, Alike] = {}
    for each in sorted(answers, key=lambda answer: answer.sample):
        texts = each.code, each.reply, each.outcome, each.detail, *each.flags
        key = each.sample if each.transcript else texts
        found.setdefault(key, Alike(each, [])).samples.append(each.sample)
    return [*found.values()]
