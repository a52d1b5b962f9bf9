"""The rows of a bundle that come from the warehouse: problems, controls, samples and answers."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import combinations

import pandas as pd
import pyarrow as pa

from bench_pipeline.digests import canonical
from bench_pipeline.night.results import pooled_observations, stored_observations
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.commitments import Commitment, Commitments
from bench_pipeline.scoring.contamination import large_slices
from bench_pipeline.scoring.languages import twin_ids
from bench_pipeline.scoring.observations import PinnedEntry
from bench_pipeline.scoring.results import ProblemFacts
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS, ProblemRow
from bench_pipeline.tables.generation import TEXTS
from bench_pipeline.tables.scoring import USAGE, ScoreboardRow
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.warehouse.store import Row, Warehouse

_SAMPLE = ("suite", "entry", "problem_id", "sample")
_OBSERVED = (*_SAMPLE, "outcome", "passed", *USAGE, "confidence")


@dataclass(frozen=True)
class Observed:
    warehouse: Warehouse
    day: date
    suites: dict[str, ControlledSuite]
    # Rows of `scoreboard`, for the entries that were run.
    scores: list[Row]
    held_out: Collection[str]
    commitments: Commitments
    redactor: Redactor

    def problems(self, is_private: bool) -> Iterator[Row]:
        twins = defaultdict(list)
        for a, b in combinations(self.suites, 2):
            for name in twin_ids(self.suites[a], self.suites[b]):
                twins[a, name].append(b)
                twins[b, name].append(a)
        for suite, controlled in self.suites.items():
            rows = self.warehouse.night_dicts(PROBLEMS, [self.day], suite=[suite])
            versions = self.warehouse.find_all_dicts(
                PROBLEM_VERSIONS, {r["problem_digest"] for r in rows}
            )
            facts = {row["problem_id"]: ProblemFacts.of(ProblemRow.of(row)) for row in rows}
            slices = set(large_slices(facts[name] for name in controlled.scored))
            for row in sorted(rows, key=lambda row: row["problem_id"]):
                name, plain = row["problem_id"], Commitment(row["problem_digest"], None)
                is_shown = is_private or name not in self.held_out
                # The plain digest of a held-out problem would let a guess at it be confirmed.
                kept = self.commitments.find(plain.value) or (plain if is_shown else None)
                content = canonical(json.loads(versions[plain.value]["content"]))
                yield {
                    **{
                        key: row[key]
                        for key in (
                            "suite",
                            "problem_id",
                            "language",
                            "split",
                            "added_at",
                            "retired_on",
                        )
                    },
                    "frozen_splits": [*facts[name].frozen_splits],
                    "is_regression": facts[name].is_regression,
                    "slices": sorted(slices.intersection(facts[name].slices)),
                    "twin_in": twins[suite, name],
                    "is_held_out": name in self.held_out,
                    "commitment": kept and kept.value,
                    "salt": kept.salt if kept and is_shown else None,
                    "content": content if is_shown else None,
                }

    def controls(self, is_private: bool) -> Iterator[Row]:
        kept = ("suite", "problem_id", "status", "is_scored", "cpu_limit_s", "assurance")
        for suite in self.suites.values():
            for _, row in sorted(suite.control_rows.items()):
                yield {name: row[name] for name in (*kept, *["reason"] * is_private)}

    def observations(self) -> list[Row]:
        return [_observation(row) for row in self._samples]

    def pooled(self, windows: list[Row]) -> Iterator[Row]:
        for window in (each for each in windows if each["n_nights"] > 1):
            name, nights = window["suite"], window["pooled_dates"]
            for score in (each for each in self.scores if each["suite"] == name):
                entry, suite = _pinned(score), self.suites[name]
                for row in _rows(pooled_observations(self.warehouse, nights, entry, suite)):
                    place = {"window_id": window["window_id"], "run_date": row["run_date"]}
                    yield place | _observation(row)

    def answers(self, is_private: bool) -> Iterator[Row]:
        shown = [r for r in self._samples if is_private or r["problem_id"] not in self.held_out]
        texts = self.warehouse.find_all_dicts(TEXTS, {row["text_digest"] for row in shown})
        said = self._what_the_judge_said() if is_private else {}
        for row in shown:
            raw = texts[row["text_digest"]]["text"]
            text = self.redactor.known(raw)
            answer = {name: row[name] for name in (*_SAMPLE, "form", "finish_reason")}
            answer |= {"text": text, "is_redacted": text != raw}
            yield answer | said.get(tuple(row[name] for name in _SAMPLE), {})

    @cached_property
    def _samples(self) -> list[Row]:
        return [
            row
            for score in self.scores
            for entry, name in [(_pinned(score), score["suite"])]
            for row in _rows(
                stored_observations(self.warehouse, self.day, entry, self.suites[name])
            )
        ]

    def _what_the_judge_said(self) -> dict[tuple[object, ...], Row]:
        rows = self.warehouse.read(VERDICTS, self.day, None, [*_SAMPLE, "detail", "log"])
        return {
            tuple(row[name] for name in _SAMPLE): {
                name: self.redactor.known(row[name] or "") for name in ("detail", "log")
            }
            for row in rows.to_pylist()
        }


def _rows(observed: pd.DataFrame) -> list[Row]:
    rows: list[Row] = pa.Table.from_pandas(observed, preserve_index=False).to_pylist()
    return sorted(rows, key=lambda row: (row["problem_id"], row["run_date"], row["sample"]))


def _observation(row: Row) -> Row:
    kinds = [flag["kind"] for flag in row["flags"] or ()]
    return {name: row[name] for name in _OBSERVED} | {"flags": kinds}


def _pinned(score: Row) -> PinnedEntry:  # TRANSITION
    columns = ScoreboardRow.__annotations__
    return PinnedEntry.as_scored(ScoreboardRow.of({name: score.get(name) for name in columns}))
