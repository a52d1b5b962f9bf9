"""A night's problems, controls, samples and answers, as much of them as a bundle may disclose."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import pandas as pd
import pyarrow as pa

from bench_pipeline.bundles.rows import (
    BundledAnswer,
    BundledControl,
    BundledProblem,
    Observation,
    OfSample,
    PooledObservation,
    PrivateAnswer,
    PrivateControl,
    SampleKey,
)
from bench_pipeline.digests import canonical
from bench_pipeline.redactor import Redactor
from bench_pipeline.registry.commitments import Commitment, Commitments
from bench_pipeline.scoring.contamination import large_slices
from bench_pipeline.scoring.languages import twin_ids
from bench_pipeline.scoring.results import ProblemFacts, groups_of
from bench_pipeline.tables.columns import Form
from bench_pipeline.tables.corpus import ProblemRow, ProblemVersionRow
from bench_pipeline.tables.generation import TextRow
from bench_pipeline.tables.schema import R, columns_of
from bench_pipeline.verification.controlled_suites import ControlledSuite

REMARK_COLUMNS = [*SampleKey._fields, "detail", "log"]


class _StoredAnswer(OfSample):
    form: Form
    finish_reason: str | None
    text_digest: str
    has_verdict: bool | None
    detail: str | None
    log: str | None


@dataclass(frozen=True)
class Evidence:
    suites: Mapping[str, ControlledSuite]
    problem_rows: Sequence[ProblemRow]
    versions: Mapping[str, ProblemVersionRow]
    held_out: Collection[str]
    # Scoring's observations of each entry that was run, on each suite.
    samples: Sequence[pd.DataFrame]
    # The same over the nights of each window that pools some, with its `window_id`.
    pools: Sequence[pd.DataFrame]
    # The REMARK_COLUMNS of the night's verdicts.
    remarks: pa.Table
    texts: Callable[[Collection[str]], Mapping[str, TextRow]]
    commitments: Commitments
    redactor: Redactor
    # A public answer as it may be shown.
    screened: Callable[[str], str]
    # False for a night of format 1, whose figures took no account of groups.
    is_grouped: bool

    def problems(self, is_private: bool) -> Iterator[BundledProblem]:
        twins = defaultdict(list)
        for a, b in combinations(self.suites, 2):
            for name in twin_ids(self.suites[a], self.suites[b]):
                twins[a, name].append(b)
                twins[b, name].append(a)
        for suite in self.suites.values():
            rows = {row.problem_id: row for row in self.problem_rows if row.suite == suite.id}
            facts = {name: ProblemFacts.of(row) for name, row in rows.items()}
            slices = set(large_slices(facts[name] for name in suite.scored))
            firsts = _firsts_of_groups(facts) if self.is_grouped else {}
            for name, row in sorted(rows.items()):
                is_shown = is_private or name not in self.held_out
                # The plain digest of a held-out problem would let a guess at it be confirmed.
                plain = Commitment(row.problem_digest, None) if is_shown else None
                kept = self.commitments.find(row.problem_digest) or plain
                content = self.versions[row.problem_digest].content
                yield BundledProblem(
                    suite=suite.id,
                    problem_id=name,
                    language=row.language,
                    split=row.split,
                    added_at=row.added_at,
                    retired_on=row.retired_on,
                    frozen_splits=[*facts[name].frozen_splits],
                    is_regression=facts[name].is_regression,
                    slices=sorted(slices.intersection(facts[name].slices)),
                    twin_in=twins[suite.id, name],
                    grouped_with=firsts.get(name),
                    is_held_out=name in self.held_out,
                    commitment=kept.value if kept else None,
                    salt=kept.salt if kept and is_shown else None,
                    content=canonical(json.loads(content)) if is_shown else None,
                )

    def controls(self, is_private: bool) -> Iterator[BundledControl]:
        for suite in self.suites.values():
            for name, row in sorted(suite.control_rows.items()):
                control = BundledControl(
                    suite=suite.id,
                    problem_id=name,
                    status=row.status,
                    is_scored=row.is_scored,
                    cpu_limit_s=row.cpu_limit_s,
                    assurance=row.assurance,
                )
                yield PrivateControl(**vars(control), reason=row.reason) if is_private else control

    def observations(self) -> list[Observation]:
        return [row for own in self.samples for row in _rows(Observation, own)]

    def pooled(self) -> list[PooledObservation]:
        return [row for own in self.pools for row in _rows(PooledObservation, own)]

    def answers(self, is_private: bool) -> Iterator[BundledAnswer]:
        shown = [r for r in self._answers if is_private or r.problem_id not in self.held_out]
        texts, hidden = self.texts({row.text_digest for row in shown}), self.redactor.known
        for row in shown:
            text = hidden(raw := texts[row.text_digest].text)
            text = text if is_private else self.screened(text)
            answer = BundledAnswer(
                **row.key._asdict(),
                form=row.form,
                finish_reason=row.finish_reason,
                text=text,
                is_redacted=text != raw,
            )
            if is_private and row.has_verdict:
                detail, log = hidden(row.detail or ""), hidden(row.log or "")
                answer = PrivateAnswer(**vars(answer), detail=detail, log=log)
            yield answer

    @cached_property
    def _answers(self) -> list[_StoredAnswer]:
        remarks = self.remarks.to_pandas(types_mapper=pd.ArrowDtype).assign(has_verdict=True)
        joined = (own.merge(remarks, how="left", on=[*SampleKey._fields]) for own in self.samples)
        return [row for own in joined for row in _rows(_StoredAnswer, own)]


def _firsts_of_groups(problems: Mapping[str, ProblemFacts]) -> dict[str, str]:
    names, firsts = sorted(problems), dict[int, str]()
    if not (groups := groups_of(problems[name] for name in names)):
        return {}
    numbered = zip(names, groups.numbers.tolist(), strict=True)
    return {name: firsts.setdefault(n, name) for name, n in numbered if groups.sizes[n] > 1}


def _rows(kind: type[R], samples: pd.DataFrame) -> list[R]:
    table = pa.Table.from_pandas(samples, preserve_index=False)
    table = table.sort_by([(name, "ascending") for name in ("problem_id", "run_date", "sample")])
    # A flag's own words may quote a held-out answer.
    kinds = [[flag["kind"] for flag in own or ()] for own in table["flags"].to_pylist()]
    table = table.drop_columns("flags").append_column("flags", pa.array(kinds))
    return [*map(kind.of, table.select([each.name for each in columns_of(kind)]).to_pylist())]
