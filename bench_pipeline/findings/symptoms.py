"""Findings in a night's diagnoses: a contamination cliff, and a new leading failure class."""

import math
from collections.abc import Iterator, Sequence
from datetime import date

from scipy.special import bdtr

from bench_pipeline.errors import counted
from bench_pipeline.findings.evidence import link
from bench_pipeline.findings.suite_night import EntryRows, Significance, SuiteNight, n_looks
from bench_pipeline.languages.diagnostics import CATCH_ALL
from bench_pipeline.stats.looks import from_start_threshold, watch_threshold
from bench_pipeline.stats.paired import Difference
from bench_pipeline.tables.corpus import ProblemRow
from bench_pipeline.tables.findings import FindingRow
from bench_pipeline.tables.scoring import CONTAMINATION, ContaminationRow
from bench_pipeline.tables.verification import FAILURE_CLASSES, DiagnosticRow, FailureClassRow


def contamination_cliffs(
    night: SuiteNight, checks: Sequence[ContaminationRow]
) -> Iterator[FindingRow]:
    """`checks` are the night's, of every suite."""
    n_tests = sum(row.p_value is not None for row in checks)
    for entry in night.history:
        own = [row for row in night.own(checks) if row.entry == entry]
        if not (flagged := [row for row in own if row.status == "flagged"]):
            continue
        check = min(flagged, key=lambda row: _change(row).p_value)
        subject, found = night.subject("cliff", [entry], check.training_cutoff), _change(check)
        look = n_looks(night.history.values())  # the other entries are its yardstick
        threshold = from_start_threshold(look, n_tests)
        if found.p_value >= threshold or night.is_known(subject, "fell"):
            continue
        where = night.suite + ("" if check.slice == "all" else f" ({check.slice})")
        summary = (
            f"{entry} falls from {check.pass_at_1_before:.1%} to {check.pass_at_1_after:.1%} "
            f"at its training cutoff on {where}, which is {-100 * found.delta:.1f} points "
            "more than the other entries fall."
        )
        answered = night.ids_of(night.history[entry][-1].problem_keys.tolist())
        ids = [name for name in answered if _is_checked(night.problems[name], check.slice)]
        links = [link(CONTAMINATION, night.day, entry, own)]
        test = Significance(found.p_value, threshold, look, n_tests)
        yield night.finding(
            "contamination_cliff", subject, "fell", summary, [entry], ids, links, test, found
        )


def _change(flagged: ContaminationRow) -> Difference:
    """Its excess drop, as a change in pass@1."""
    drop, low, high, p_value = flagged.excess_drop, flagged.ci_low, flagged.ci_high, flagged.p_value
    assert drop is not None and low is not None and high is not None and p_value is not None
    return Difference(-drop, -high, -low, p_value)


def _is_checked(problem: ProblemRow, name: str) -> bool:
    tags = (f"tag={tag}" for tag in problem.tags or ())
    slices = ("all", f"difficulty={problem.difficulty}", *tags)
    return problem.added_at is not None and name in slices


def new_failure_classes(
    night: SuiteNight,
    n_tests: int,
    classes: EntryRows[FailureClassRow],
    diagnostics: EntryRows[DiagnosticRow],
) -> Iterator[FindingRow]:
    """Two classes that are neck and neck swap places by chance, so the swap is tested."""
    for entry, history in night.history.items():
        subject = night.subject("failure class", [entry])
        last, _ = night.around(subject)
        start, tonight = last.run_date if last else date.min, history[-1]
        first = next(
            each
            for each in history
            if each.run_date >= start
            and each.config_digest == tonight.config_digest
            # More samples of a problem show more of its classes.
            and each.n_samples.max() == tonight.n_samples.max()
        )
        if first.set_digest == tonight.set_digest:
            continue
        days = first.run_date, night.day
        rows = [sorted(night.own(classes(day, entry)), key=lambda row: row.rank) for day in days]
        old, new = ({row.failure_class: row.n_problems for row in own if row.share} for own in rows)
        former, leader = next(iter(old), ""), next(iter(new), CATCH_ALL[0])
        if leader in (former, CATCH_ALL[0]) or night.is_known(subject, leader):
            continue
        sizes = len(first.problem_keys), len(tonight.problem_keys)
        groups = night.groups_of(tonight.problem_keys.tolist())
        together = sizes[1] / groups.least_worth if groups else 1
        rise = _rise_p(old.get(leader, 0), new[leader], *sizes, together)
        fall = _rise_p(new.get(former, 0), old.get(former, 0), sizes[1], sizes[0], together)
        look = max(1, n_looks([history], start) - 1)
        # Any class could have risen, and the former leader could have fallen.
        p_value = min(1.0, (len(old.keys() | new.keys()) + 1) * min(rise, fall))
        if p_value >= (threshold := watch_threshold(look, n_tests)):
            continue
        was = f"{former} led, with {old[former]:,}" if former else "it had none"
        summary = (
            f"{leader} now leads the compile errors of {entry} on {night.suite}, with "
            f"{counted(new[leader], 'problem')}. On {first.run_date} {was}."
        )
        links = [
            link(FAILURE_CLASSES, day, entry, own) for day, own in zip(days, rows, strict=True)
        ]
        ids = _affected(night, diagnostics(night.day, entry), leader)
        test = Significance(p_value, threshold, look, n_tests)
        yield night.finding(
            "new_failure_class", subject, leader, summary, [entry], ids, links, test
        )


def _rise_p(before: int, after: int, size_before: int, size_after: int, together: float) -> float:
    """The exact one-sided test of two counts' rates, given their total. As many problems as may
    fail `together` count as one."""
    before, after = math.ceil(before / together), math.floor(after / together)
    share = size_before / (size_before + size_after)
    return float(bdtr(before, before + after, share)) if after else 1.0


def _affected(night: SuiteNight, diagnostics: Sequence[DiagnosticRow], name: str) -> set[str]:
    """An answer counts under its first error, as it does in `failure_classes`."""
    errors = [row for row in night.own(diagnostics) if row.severity == "error"]
    firsts = {(row.problem_id, row.sample): row for row in reversed(errors)}.values()
    return {row.problem_id for row in firsts if row.failure_class == name} & night.problems.keys()
