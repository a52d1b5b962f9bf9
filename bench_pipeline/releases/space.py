"""The night's site, drawn again from its bundle."""

import json
from collections import defaultdict
from collections.abc import Mapping
from functools import partial

from bench_pipeline.board.answers import MOST_SAMPLES, ShownAnswer, ShownProblem, shortened
from bench_pipeline.board.board import having
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.rows import SampleKey
from bench_pipeline.manuscript.source import scored_problems
from bench_pipeline.releases.release import Files, encoded
from bench_pipeline.site.pages import Record, record_files, site_files


def site_of(bundle: Bundle) -> Files:
    files, texts = bundle.files, {row.key: row.text for row in bundle.answers}
    document = files["leaderboard.json"].decode().rstrip("\n")
    pages = dict(site_files(document, (), partial(_shown, bundle, texts)))
    record = Record(
        nights=[], effects=[], chain=bundle.chain, changes=bundle.board.revision_changes
    )
    pages |= record_files(bundle.board, record, has_router=False)
    log = {name: files[name] for name in ("registry.jsonl", "openings.jsonl")}
    return encoded(pages) | (log if files["registry.jsonl"] else {})


def _shown(
    bundle: Bundle, texts: Mapping[SampleKey, str], entry: str, _config_digest: str
) -> list[ShownProblem]:
    """Without the judge's details, which no public bundle has."""
    samples = defaultdict(list)
    for row in having(bundle.observations, entry=entry):
        samples[row.suite, row.problem_id].append(row)
    return [
        ShownProblem(
            suite=problem.suite,
            problem_id=problem.problem_id,
            title=json.loads(problem.content or "{}").get("title"),
            n_samples=sum(row.passed is not None for row in own),
            n_passed=sum(bool(row.passed) for row in own),
            answers=[
                ShownAnswer(
                    sample=row.sample,
                    outcome=row.outcome,
                    flags=row.flags,
                    detail=None,
                    text=shortened(texts[row.key]),
                )
                for row in own[:MOST_SAMPLES]
            ],
        )
        for problem in having(scored_problems(bundle), is_held_out=False)
        for own in [samples[problem.suite, problem.problem_id]]
    ]
