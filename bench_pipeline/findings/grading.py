"""Findings about the judge: a control that broke, and two builds that disagree."""

from collections.abc import Collection, Iterator, Sequence

from bench_pipeline.errors import counted
from bench_pipeline.findings.evidence import link
from bench_pipeline.findings.suite_night import EntryRows, SuiteNight
from bench_pipeline.sandbox.contract import Platform
from bench_pipeline.tables.findings import EvidenceLink, FindingRow
from bench_pipeline.tables.verification import CONTROLS, VERDICTS, VerdictRow


def broken_controls(before: SuiteNight, night: SuiteNight) -> Iterator[FindingRow]:
    """Problems that were scored on the night before, and are withheld on this one."""
    subject = night.subject("controls")
    # A backfill splits the span of nights in which a stored finding says that they broke.
    told = {
        name
        for row in night.known
        if row.subject == subject and row.nights[0] < night.day and before.day < row.run_date
        for name in row.problem_ids
    }
    broken = sorted(
        name
        for name in (night.controls.keys() & before.controls.keys() & night.problems.keys()) - told
        if night.controls[name].status == "withheld" and before.controls[name].is_scored
    )
    if broken:
        summary = (
            f"The controls of {counted(len(broken), 'problem')} in {night.suite} "
            f"({night.named(broken)}) passed on {before.day}, and now fail."
        )
        links = [link(CONTROLS, each.day, None, each.controls.values()) for each in (before, night)]
        state = night.subject("problems", (), broken)
        yield night.finding("broken_control", subject, state, summary, [], broken, links)


def build_disagreements(
    before: SuiteNight, night: SuiteNight, verdicts: EntryRows[VerdictRow]
) -> Iterator[FindingRow]:
    """The same answer to the same problem, with another outcome on another platform."""
    if not before.controls or not night.controls:
        return
    first, second = (Platform.of(next(iter(each.controls.values()))) for each in (before, night))
    if first == second:
        return
    differing, links = [], []
    for entry in sorted(before.scoreboard.keys() & night.scoreboard.keys()):
        rows = [each.own(verdicts(each.day, entry)) for each in (before, night)]
        old, new = _outcomes(before, rows[0]), _outcomes(night, rows[1])
        if found := [(entry, key[0]) for key in old.keys() & new.keys() if old[key] != new[key]]:
            differing += found
            links += [
                link(VERDICTS, before.day, entry, rows[0]),
                link(VERDICTS, night.day, entry, rows[1]),
            ]
    yield from disagreement(night, first, second, differing, links)


def _outcomes(night: SuiteNight, verdicts: Sequence[VerdictRow]) -> dict[tuple[str, ...], str]:
    return {
        (name, control.problem_digest, row.text_digest, row.config_digest): row.outcome
        for row in verdicts
        if (control := night.controls.get(name := row.problem_id))
        and name in night.problems
        and row.grading_digest == control.grading_digest
        and row.passed is not None
    }


def disagreement(
    night: SuiteNight,
    first: Platform,
    second: Platform,
    differing: Collection[tuple[str, str]],
    links: Sequence[EvidenceLink],
) -> Iterator[FindingRow]:
    """`differing` has the entry and the problem of each answer. Two builds are one finding."""
    subject = night.subject("builds", (), sorted([first.digest, second.digest]))
    if differing and first != second and not night.is_known(subject, "disagree"):
        entries, ids = (sorted(set(column)) for column in zip(*differing, strict=True))
        summary = (
            f"Two builds disagree on {counted(len(differing), 'answer')} in {night.suite} "
            f"({night.named(ids)}). One is {first}; the other is {second}."
        )
        yield night.finding("build_disagreement", subject, "disagree", summary, entries, ids, links)
