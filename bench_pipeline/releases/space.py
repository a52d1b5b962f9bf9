"""The night's site, drawn again from its bundle."""

from collections import defaultdict
from functools import partial

from bench_pipeline.board.answers import MOST_CHARACTERS, MOST_SAMPLES
from bench_pipeline.board.board import having
from bench_pipeline.releases.release import Files, Release, encoded
from bench_pipeline.site.pages import page, site_files
from bench_pipeline.warehouse.store import Row

_SAMPLE = ("suite", "entry", "problem_id", "sample")


def site_of(release: Release) -> Files:
    files = release.bundle.files
    texts = {
        tuple(row[name] for name in _SAMPLE): row["text"]
        for row in release.bundle.json("answers.jsonl")
    }
    document = files["leaderboard.json"].decode().rstrip("\n")
    pages = dict(site_files(document, partial(_answers, release, texts)))
    nights = page("nights.html", "nights.html", release.board, False, effects=[], nights=[])
    log = {name: files[name] for name in ("registry.jsonl", "openings.jsonl")}
    return encoded(pages | dict([nights])) | (log if files["registry.jsonl"] else {})


def _answers(
    release: Release, texts: dict[tuple[object, ...], str], entry: str, _config_digest: str
) -> list[Row]:
    """As `PublicAnswers.of`, without the judge's details, which no public bundle has."""
    samples = defaultdict(list)
    for row in having(release.observations, entry=entry):
        samples[row["suite"], row["problem_id"]].append(row)
    controls = having(release.bundle.json("controls.jsonl"), is_scored=True)
    scored = {(row["suite"], row["problem_id"]) for row in controls}
    return [
        {
            "suite": key[0],
            "problem_id": key[1],
            "title": problem["fields"].get("title"),
            "n_samples": sum(row["passed"] is not None for row in samples[key]),
            "n_passed": sum(bool(row["passed"]) for row in samples[key]),
            "n_planned": len(samples[key]),
            "answers": [
                _shown(row, texts[tuple(row[name] for name in _SAMPLE)])
                for row in samples[key][:MOST_SAMPLES]
            ],
        }
        for problem in release.public_problems
        if (key := (problem["suite"], problem["problem_id"])) in scored
    ]


def _shown(observation: Row, text: str) -> Row:
    if (rest := len(text) - MOST_CHARACTERS) > 0:
        text = f"{text[:MOST_CHARACTERS]}\n[and {rest:,} more characters]"
    return observation | {"text": text, "detail": None}
