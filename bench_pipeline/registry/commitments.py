"""Commitments to problems: a plain digest of a public one, and a salted one of a held-out one."""

import hmac
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple, Self

from bench_pipeline.digests import canonical, text_digest
from bench_pipeline.project import Project
from bench_pipeline.registry.log import logged_problems
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS
from bench_pipeline.tables.registry import OPENINGS
from bench_pipeline.warehouse.store import Row


class Commitment(NamedTuple):
    value: str
    salt: str | None


@dataclass(frozen=True)
class Commitments:
    secret: str | None
    logged: frozenset[str]

    @classmethod
    def in_log(cls, records: Sequence[Row], secret: str | None) -> Self:
        return cls(secret, frozenset(each["commitment"] for each in logged_problems(records)))

    def salted(self, problem_digest: str) -> Commitment:
        """Each problem has a salt of its own, so opening one says nothing of another."""
        assert self.secret
        salt = hmac.new(self.secret.encode(), problem_digest.encode(), "sha256").hexdigest()
        return Commitment(text_digest(salt + problem_digest), salt)

    def find(self, problem_digest: str) -> Commitment | None:
        """A problem keeps its commitment when it retires."""
        if self.secret and (salted := self.salted(problem_digest)).value in self.logged:
            return salted
        return Commitment(problem_digest, None) if problem_digest in self.logged else None


def open_retired(project: Project, day: date, records: Sequence[Row], secret: str | None) -> None:
    if secret:
        project.warehouse.add(OPENINGS, _openings(project, day, records, secret))


def _openings(project: Project, day: date, records: Sequence[Row], secret: str) -> Iterator[Row]:
    # From the corpus and not the snapshot, because a suite of held-out problems loses the retired.
    corpora = {each.id: project.corpus(each).problems.values() for each in project.config.suites}
    held_out = {each.id for problems in corpora.values() for each in problems if each.is_held_out}
    warehouse, commitments = project.warehouse, Commitments.in_log(records, secret)
    stored = warehouse.read(PROBLEM_VERSIONS, columns=["problem_digest"])["problem_digest"]
    sealed = {commitments.salted(each).value: each for each in stored.to_pylist()}
    opened = warehouse.find_dicts(OPENINGS, sealed, ["commitment"])
    for name, problems in corpora.items():
        retired = {each.id for each in problems if each.retired_on and each.retired_on <= day}
        if not (retired := retired - held_out):
            continue
        own = {each["commitment"] for each in logged_problems(records, name)}
        wanted = {sealed[each] for each in own & (sealed.keys() - opened.keys())}
        for problem_digest, version in warehouse.find_dicts(PROBLEM_VERSIONS, wanted).items():
            if (content := json.loads(version["content"]))["id"] in retired:
                value, salt = commitments.salted(problem_digest)
                place = {"suite": name, "problem_id": content["id"], "opened_on": day}
                yield place | {"commitment": value, "salt": salt, "content": canonical(content)}
