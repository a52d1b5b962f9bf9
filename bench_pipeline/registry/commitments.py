"""Commitments to problems: a plain digest of a public one, and a salted one of a held-out one."""

import hmac
from dataclasses import dataclass
from typing import NamedTuple, Self

from bench_pipeline.digests import text_digest
from bench_pipeline.registry.log import Log


class Commitment(NamedTuple):
    value: str
    salt: str | None


@dataclass(frozen=True)
class Commitments:
    secret: str | None
    logged: frozenset[str]

    @classmethod
    def in_log(cls, log: Log, secret: str | None) -> Self:
        return cls(secret, frozenset(each.commitment for each in log.problems()))

    def salt(self, problem_digest: str) -> str:
        """Each problem has a salt of its own, so opening one says nothing of another."""
        assert self.secret
        return hmac.new(self.secret.encode(), problem_digest.encode(), "sha256").hexdigest()

    def salted(self, problem_digest: str) -> Commitment:
        salt = self.salt(problem_digest)
        return Commitment(text_digest(salt + problem_digest), salt)

    def find(self, problem_digest: str) -> Commitment | None:
        """A problem keeps its commitment when it retires."""
        if self.secret and (salted := self.salted(problem_digest)).value in self.logged:
            return salted
        return Commitment(problem_digest, None) if problem_digest in self.logged else None
