"""A night's evidence as a public bundle and the private one that it binds."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from bench_pipeline.board.board import Board, ScoredRow
from bench_pipeline.board.exports import board_json
from bench_pipeline.bundles.audit import LIMITS, script
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.evidence import Evidence
from bench_pipeline.bundles.rows import Configuration, Label, ReleaseCheck
from bench_pipeline.files.writing import as_json, as_jsonl, markdown_text
from bench_pipeline.registry.binding import Binding
from bench_pipeline.tables.registry import OpeningRow
from bench_pipeline.tables.revisions import RevisionRow
from bench_pipeline.version import __version__

DRAFT = "DRAFT: this is not a release."


class Bundles(NamedTuple):
    public: Bundle
    private: Bundle


def bundles_of(
    board: Board,
    binding: Binding,
    openings: Sequence[OpeningRow],
    chain: Sequence[RevisionRow],
    checklist: list[ReleaseCheck],
    evidence: Evidence,
    is_draft: bool,
) -> Bundles:
    if is_draft:
        marked = [replace(each, caveats=[DRAFT, *each.caveats]) for each in board.suites]
        board = replace(board, suites=marked)
    scores = sorted(board.scores, key=lambda row: (row.suite, row.entry))
    platforms = (
        evidence.redactor.setting({"suite": each.id, **each.platform.columns()})
        | {"setup": each.setup and each.setup.cells()}
        for each in evidence.suites.values()
    )
    shared = {
        "leaderboard.json": board_json(board) + "\n",
        "checklist.json": as_json(checklist) + "\n",
        "configurations.jsonl": as_jsonl(map(_configuration, scores)),
        "observations.jsonl": as_jsonl(evidence.observations()),
        "pooled.jsonl": as_jsonl(evidence.pooled()),
        "platform.jsonl": as_jsonl(platforms),
        "registry.jsonl": binding.log.text,
        "openings.jsonl": as_jsonl(openings),
        "revisions.jsonl": as_jsonl(chain),
        "recompute.py": script(),
    }

    def bundle(kind: Literal["public", "private"], private_digest: str | None) -> Bundle:
        is_private = kind == "private"
        own = {
            "README.md": _readme(board, kind, is_draft),
            "problems.jsonl": as_jsonl(evidence.problems(is_private)),
            "controls.jsonl": as_jsonl(evidence.controls(is_private)),
            "answers.jsonl": as_jsonl(evidence.answers(is_private)),
        }
        label = Label(
            name=board.name or "",
            run_date=binding.day,
            kind=kind,
            is_draft=is_draft,
            private_digest=private_digest,
            generator=f"bench-pipeline {__version__}",
        )
        return Bundle.sealed(shared | own, label)

    private = bundle("private", None)
    return Bundles(bundle("public", private.digest), private)


def _configuration(row: ScoredRow) -> Configuration:
    return Configuration(
        suite=row.suite,
        entry=row.entry,
        model=row.model,
        harness=row.harness,
        config_digest=row.config_digest,
        answers_digest=row.answers_digest,
        config=row.config,
        samples=row.samples,
        refresh=row.refresh,
        training_cutoff=row.training_cutoff,
        conflict_of_interest=row.conflict_of_interest,
        submitted_by=row.submitted_by,
    )


def _readme(board: Board, kind: str, is_draft: bool) -> str:
    scope = {
        "public": "For a held-out problem it has the id, the date and each sample's outcome, but "
        "no text, answer, diagnostic or log. The manifest has the digest of the private bundle, "
        "which is needed to check that those outcomes are true.",
        "private": "**It holds held-out problems, their answers and salts. Keep it private.**",
    }
    blocks = [
        f"# Evidence for {markdown_text(board.name)}",
        f"**{DRAFT}** checklist.json lists the checks that it passed and failed."
        if is_draft
        else "",
        f"This is the {kind} bundle of one night. {scope[kind]}",
        "```sh\npython -I recompute.py\n```",
        "That checks every digest and signature, and recomputes the results from "
        "observations.jsonl. The script came with the bundle, so read it first, or use "
        "`bench-pipeline audit`, whose `--replay` also grades the answers again.",
        LIMITS,
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"
