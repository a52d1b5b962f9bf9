"""The publication checks, which decide on a report or a finding: publish, ask for more, or abstain.

A failed check that is a red line gives `abstain`, and any other gives `ask_for_evidence`. The red
lines have the names of Vox's publication-worthiness contract. Unlike Vox, this weighs no scores.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from bench_pipeline.bundles.audit import faults_of
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.config.file import Config
from bench_pipeline.config.report import Judgement, ReportSettings
from bench_pipeline.errors import abbreviated, counted

PUBLISH, ASK, ABSTAIN = "publish", "ask_for_evidence", "abstain"
_UNVERIFIABLE = "unverifiable_benchmark_delta"
_QUESTIONS = {
    "novel": "it is new",
    "meaningful_advance": "it is a meaningful advance",
    "claims_supported": "the evidence supports every claim",
}
_MAKER = "(openai|anthropic|google|github|meta)"
# The whole name must match, because people are called Claude too.
_ASSISTANT = re.compile(
    rf"(?i)({_MAKER},? )?"
    r"(chat ?gpt|gpt|claude|gemini|copilot|codex|llama|grok|qwen)"
    r"([ -]?(\d[\w.]*|code|opus|sonnet|haiku|pro|flash|turbo|mini|ai))*"
    rf"(,? \(?{_MAKER}\)?)?"
)


class Check(NamedTuple):
    name: str
    # What is lacking; None if the check passed.
    reason: str | None
    red_line: str | None = None


class Claim(NamedTuple):
    """What a statement about models on one suite rests on. None is unknown."""

    suite: str
    detectable_gap: float | None
    n_held_out: int
    n_post_cutoff: int | None
    contaminated: Sequence[str] = ()
    # The gap is then that comparison's, which is not the whole board's.
    is_one_comparison: bool = False


class Citation(NamedTuple):
    key: str
    # resolved, unchecked, unresolved or mismatch.
    status: str
    reason: str | None = None


class Proof(NamedTuple):
    """What a night's bundle proves."""

    audit_faults: Sequence[str]
    # Why each check of the bundle's checklist failed, or None.
    blockers: Mapping[str, str | None]
    uncontrolled: Sequence[str]
    models: Sequence[str]

    @classmethod
    def of(cls, bundle: Bundle) -> Self:
        return cls(
            faults_of(bundle),
            {each.check: each.reason for each in bundle.checklist},
            sorted({row.suite for row in bundle.controls if row.status == "uncontrolled"}),
            [row.model for row in bundle.configurations],
        )


@dataclass(frozen=True)
class Facts:
    # A report's date or a finding's id, which is what a judgement names.
    subject: str
    # Or why the night has no bundle.
    night: Proof | str
    # Empty for news about the infrastructure, which no sample size or split bears on.
    claims: Sequence[Claim]
    # None where there is no manuscript.
    citations: Sequence[Citation] | None = None
    # Those that only this kind of subject has.
    own_checks: Sequence[Check] = field(default_factory=list)


class Decision(NamedTuple):
    decision: str
    checks: list[Check]

    @property
    def lacking(self) -> list[Check]:
        failed = (check for check in self.checks if check.reason)
        return sorted(failed, key=lambda check: not check.red_line)

    @property
    def reasons(self) -> list[str]:
        if self.decision == PUBLISH:
            return [f"Every check passed: {', '.join(check.name for check in self.checks)}."]
        return [
            f"{check.name}{f' (red line {check.red_line})' if check.red_line else ''}: "
            f"{check.reason}"
            for check in self.lacking
        ]

    def payload(self) -> dict[str, object]:
        return {
            "decision": self.decision,
            "reasons": self.reasons,
            "red_lines": sorted({each.red_line for each in self.lacking if each.red_line}),
            "checks": [
                {"check": name, "passed": not reason, "reason": reason, "red_line": red_line}
                for name, reason, red_line in self.checks
            ],
        }


def decide(facts: Facts, config: Config) -> Decision:
    """Nothing is weighed: no strength elsewhere makes up for a check that failed."""
    checks = [
        *_evidence(facts),
        *(_claims(facts.claims, config.report) if facts.claims else ()),
        *(() if facts.citations is None else [_citations(facts.citations)]),
        *facts.own_checks,
        *_authorship(facts, config),
        *_judged(facts.subject, config.report.judgements_of(facts.subject)),
    ]
    checks = [check if check.reason else Check(check.name, None) for check in checks]
    if any(check.red_line for check in checks):
        return Decision(ABSTAIN, checks)
    return Decision(ASK if any(check.reason for check in checks) else PUBLISH, checks)


def joined(reasons: Sequence[str | None]) -> str | None:
    return "; ".join(filter(None, reasons)) or None


def _evidence(facts: Facts) -> Iterator[Check]:
    if isinstance(night := facts.night, str):
        yield Check("audited", f"its night has no bundle: {night}")
        return
    fault = next((f"the bundle fails its audit: {each}" for each in night.audit_faults), None)
    yield Check("audited", fault, "claim_evidence_mismatch")
    # A problem whose control failed is left out of every score. With no control or no sandbox at
    # all, the scores themselves cannot be believed.
    is_unproved = any(claim.suite in night.uncontrolled for claim in facts.claims)
    is_fatal = {"controlled": is_unproved, "isolated": bool(facts.claims)}
    for name, reason in night.blockers.items():
        yield Check(name, reason, _UNVERIFIABLE if is_fatal.get(name) else None)


def _claims(claims: Sequence[Claim], settings: ReportSettings) -> Iterator[Check]:
    most, least = settings.max_detectable_gap, settings.min_unseen_problems

    def power(claim: Claim) -> str | None:
        if (gap := claim.detectable_gap) is None:
            return f"{claim.suite} has too few problems or ranked entries to detect any gap"
        subject = f"this comparison on {claim.suite}" if claim.is_one_comparison else claim.suite
        said = f"{subject} only detects a gap of {gap * 100:.1f} points"
        return f"{said}, and must detect {most * 100:g}; add problems" if gap > most else None

    def enough(suite: str, count: int | None, which: str) -> str | None:
        if count is None:
            return f"an entry on {suite} has no `training_cutoff`"
        said = f"{suite} has {counted(count, 'problem')} {which}"
        return f"{said}, and needs {least:,}" if count < least else None

    held_out = [enough(each.suite, each.n_held_out, "held out") for each in claims]
    newer = [enough(each.suite, each.n_post_cutoff, "newer than every cutoff") for each in claims]
    flagged = [
        f"{abbreviated(each.contaminated)} fell at the training cutoff on {each.suite}"
        for each in claims
        if each.contaminated
    ]
    yield Check("powered", joined([*map(power, claims)]))
    yield Check("held_out", joined(held_out))
    yield Check("post_cutoff", joined([*newer, *flagged]))


def _citations(citations: Sequence[Citation]) -> Check:
    reasons = [f"{each.key} ({each.status}): {each.reason}" for each in citations if each.reason]
    is_false = any(each.status == "mismatch" for each in citations)
    return Check("citations", joined(reasons), "fabricated_citation" if is_false else None)


def _authorship(facts: Facts, config: Config) -> Iterator[Check]:
    publication = config.publication
    models = () if isinstance(facts.night, str) else facts.night.models
    programs = [
        name
        for name in (author.name.strip() for author in publication.authors)
        if _ASSISTANT.fullmatch(name) or name.casefold() in map(str.casefold, models)
    ]
    if programs:
        reason = f"{abbreviated(programs)} is a model, and cannot be an author"
        yield Check("authors", reason, "ai_authorship_forbidden")
    else:
        yield Check("authors", None if publication.authors else "add a [[publication.author]]")
    fix = "say in `ai_disclosure` under [publication] how AI was used, or that it was not"
    yield Check("ai_disclosed", None if (publication.ai_disclosure or "").strip() else fix)


def _judged(subject: str, judgements: Sequence[Judgement]) -> Iterator[Check]:
    """Where people disagree, the doubt prevails."""
    reasons, unanswered = [], []
    for key, question in _QUESTIONS.items():
        if doubters := [each.by for each in judgements if getattr(each, key) is False]:
            reasons.append(f"{abbreviated(doubters)} did not find that {question}")
        elif not any(getattr(each, key) for each in judgements):
            unanswered.append(f"`{key}`")
    if unanswered:
        place = f'a [[report.judgement]] with of = "{subject[:12]}"'
        reasons.append(f"a person has yet to answer {', '.join(unanswered)} in {place}")
    is_refuted = any(each.claims_supported is False for each in judgements)
    yield Check("judged", joined(reasons), "claim_evidence_mismatch" if is_refuted else None)
    for each in judgements:
        for name in each.red_lines:
            yield Check("objection", f"{each.by} says that it crosses this line", name)
