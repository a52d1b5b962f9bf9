"""What a release is made from. It has no warehouse, so no held-out text can enter."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from bench_pipeline.board.board import Board
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.bundles.rows import BundledProblem
from bench_pipeline.config.publication import Publication
from bench_pipeline.config.releases import ModelFacts, PublishSettings, SuiteCredit, is_hub_id
from bench_pipeline.digests import bytes_digest, digest
from bench_pipeline.site.rendering import slug

Files = dict[str, bytes]
# A part of another party's format, as it leaves.
Payload = dict[str, object]
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\u202a-\u202e\u2066-\u2069]")


class Staged(NamedTuple):
    files: Files
    # The settings that an upload needs, and that nobody has given.
    missing: list[str]


def encoded(texts: Mapping[str, str]) -> Files:
    return {name: text.encode("utf-8", "replace") for name, text in texts.items()}


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": data for name, data in files.items()}


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


@dataclass(frozen=True)
class Release:
    bundle: Bundle
    publication: Publication
    settings: PublishSettings
    report: Files = field(default_factory=dict)
    # What was decided of the report, unless that was to publish it.
    report_objection: str | None = None

    @property
    def board(self) -> Board:
        return self.bundle.board

    @property
    def name(self) -> str:
        return one_line(self.bundle.manifest.name)

    @property
    def day(self) -> date:
        return self.bundle.manifest.run_date

    @property
    def is_draft(self) -> bool:
        return bool(self.bundle.manifest.is_draft or self.report_objection)

    @property
    def title(self) -> str:
        return f"{'DRAFT: ' * self.is_draft}{self.name}, {self.day}"

    @cached_property
    def version(self) -> str:
        """A published version never changes, so other authors, terms or a report make a new one."""
        credits = {name: each and each.model_dump() for name, each in self.credits.items()}
        report = {name: bytes_digest(data) for name, data in self.report.items()}
        stated = self.publication.model_dump(exclude_defaults=True)
        content = digest([self.bundle.digest, stated, credits, report])
        return f"{self.day}-{content[:8]}{'-draft' * self.is_draft}"

    @cached_property
    def public_problems(self) -> list[BundledProblem]:
        return [row for row in self.bundle.problems if not row.is_held_out]

    @cached_property
    def credits(self) -> dict[str, SuiteCredit | None]:
        """Of each suite whose problems the release copies."""
        names = {row.suite for row in self.public_problems}
        names |= {row.suite for row in self.bundle.openings}
        return {name: self.settings.suites.get(name) for name in sorted(names)}

    @property
    def blockers(self) -> list[str]:
        failed = [each for each in self.bundle.checklist if not each.passed]
        found = [f"not {each.check}: {each.reason}" for each in failed]
        if self.report_objection:
            found.append(f"the report has not passed its checks: {self.report_objection}")
        return found

    def model(self, name: str) -> ModelFacts:
        facts = self.settings.models.get(name, ModelFacts())
        return facts.model_copy(update={"id": name}) if not facts.id and is_hub_id(name) else facts

    def model_folder(self, name: str) -> str:
        return self.model(name).id or f"unknown/{slug(name.lower())}"

    def missing_authors(self) -> Iterator[str]:
        if not self.publication.authors:
            yield "[[publication.author]] name: a person or an organisation"

    def missing_terms(self) -> Iterator[str]:
        yield from self.missing_authors()
        if not self.publication.license:
            yield "[publication] license: an SPDX id for the results, such as CC-BY-4.0"
        for name in (name for name, credit in self.credits.items() if not credit):
            table = f"[publish.problems.{json.dumps(name) if '.' in name else name}]"
            yield f"{table} credit, license: who made its problems, and their terms"
