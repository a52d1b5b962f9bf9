"""The night's site, drawn again from its bundle."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import pandas as pd

from bench_pipeline.board.answers import MOST_SAMPLES, ShownAnswer, ShownProblem, shortened_code
from bench_pipeline.board.board import having
from bench_pipeline.board.problems import PublicProblems
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.rows import BundledProblem
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.releases.release import Files, encoded
from bench_pipeline.scoring.results import EntryResults, ProblemFacts, Results
from bench_pipeline.site.highlighting import highlighted
from bench_pipeline.site.pages import Record, record_files, site_files
from bench_pipeline.site.paths import has_code


def site_of(bundle: Bundle) -> Files:
    files = bundle.files
    document = files["leaderboard.json"].decode().rstrip("\n")
    suites = dict.fromkeys(row.suite for row in bundle.board.scores if row.config)
    problems = [_public_problems(bundle, suite) for suite in suites]
    own = site_files(document, problems, partial(_shown, bundle))
    pages = {name: highlighted(text) if has_code(name) else text for name, text in own}
    record = Record(
        nights=[], effects=[], chain=bundle.chain, changes=bundle.board.revision_changes
    )
    pages |= record_files(bundle.board, record, has_router=False)
    log = {name: files[name] for name in ("registry.jsonl", "openings.jsonl")}
    return encoded(pages) | (log if files["registry.jsonl"] else {})


def _public_problems(bundle: Bundle, suite: str) -> PublicProblems:
    rows = sorted(having(bundle.problems, suite=suite), key=lambda row: row.problem_id)
    controls = having(bundle.controls, suite=suite, is_scored=False)
    unscored = {row.problem_id: row.status for row in controls}
    results = Results([_facts(row) for row in rows if row.problem_id not in unscored], [], suite)
    ids, observed = [each.id for each in results.problems], defaultdict(list)
    for each in having(bundle.observations, suite=suite):
        observed[each.entry].append(vars(each))
    entries = [
        EntryResults.of_answers(
            row.entry,
            row.training_cutoff,
            ids,
            pd.DataFrame(observed[row.entry] or {"problem_id": []}),
            row.samples,
        )
        for row in having(bundle.board.scores, suite=suite)
        if row.config
    ]
    results = replace(results, entries=entries, run_date=bundle.board.run_date)
    held_out = {row.problem_id for row in rows if row.is_held_out}
    contents = {r.problem_id: json.loads(r.content or "{}") for r in rows if not r.is_held_out}
    return replace(
        PublicProblems.of(results, held_out),
        titles={name: own["title"] for name, own in contents.items() if own.get("title")},
        unscored={name: status for name, status in unscored.items() if name not in held_out},
    )


def _facts(row: BundledProblem) -> ProblemFacts:
    return ProblemFacts(
        row.problem_id,
        row.added_at,
        row.split,
        row.frozen_splits,
        row.is_regression,
        row.slices,
        row.grouped_with,
    )


def _shown(bundle: Bundle, public: PublicProblems) -> Iterator[ShownProblem]:
    """Without the judge's details, extracted code or transcripts, which no public bundle has."""
    texts, answers = {row.key: row for row in bundle.answers}, defaultdict(list)
    for row in having(bundle.observations, suite=public.suite):
        if row.sample < MOST_SAMPLES and (given := texts.get(row.key)):
            text, is_reply = shortened_code(given.text), given.form == "response"
            answers[row.problem_id].append(
                ShownAnswer(
                    entry=row.entry,
                    sample=row.sample,
                    outcome=row.outcome,
                    flags=row.flags,
                    finish_reason=given.finish_reason,
                    detail="",
                    code="" if is_reply else text,
                    reply=text if is_reply else "",
                    transcript=None,
                )
            )
    for each in having(bundle.problems, suite=public.suite, is_held_out=False):
        problem = Problem.model_validate_json(each.content or "")
        yield ShownProblem.of_problem(problem, answers[each.problem_id])
