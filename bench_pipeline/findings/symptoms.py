"""Findings in a night's diagnoses: a contamination cliff, and a new leading failure class."""

from collections.abc import Iterator, Sequence
from datetime import date

from scipy.special import bdtr

from bench_pipeline.errors import counted
from bench_pipeline.findings.suite_night import SuiteNight, link, n_looks, tested
from bench_pipeline.languages.diagnostics import CATCH_ALL
from bench_pipeline.stats.looks import standing_threshold, watch_threshold
from bench_pipeline.tables.scoring import CONTAMINATION
from bench_pipeline.tables.verification import DIAGNOSTICS, FAILURE_CLASSES
from bench_pipeline.warehouse.store import Row, Warehouse


def contamination_cliffs(night: SuiteNight, checks: Sequence[Row]) -> Iterator[Row]:
    """`checks` are the night's rows of `contamination`, of every suite."""
    n_tests = sum(row["p_value"] is not None for row in checks)
    for entry in night.history:
        own = [row for row in checks if (row["suite"], row["entry"]) == (night.suite, entry)]
        if not (flagged := [row for row in own if row["status"] == "flagged"]):
            continue
        check = min(flagged, key=lambda row: row["p_value"])
        subject = night.subject("cliff", [entry], check["training_cutoff"])
        look = n_looks(night.history.values())  # the other entries are its yardstick
        threshold = standing_threshold(look, n_tests)
        if check["p_value"] >= threshold or night.is_known(subject, "fell"):
            continue
        where = night.suite + ("" if check["slice"] == "all" else f" ({check['slice']})")
        summary = (
            f"{entry} falls from {check['pass_at_1_before']:.1%} to {check['pass_at_1_after']:.1%} "
            f"at its training cutoff on {where}, which is {100 * check['excess_drop']:.1f} points "
            "more than the other entries fall."
        )
        answered = night.ids_of(night.history[entry][-1].problem_keys.tolist())
        ids = [name for name in answered if _is_checked(night.problems[name], check["slice"])]
        links = [link(CONTAMINATION, night.day, entry, own)]
        yield (
            night.finding("contamination_cliff", subject, "fell", summary, [entry], ids, links)
            | {
                "delta": -check["excess_drop"],
                "ci_low": -check["ci_high"],
                "ci_high": -check["ci_low"],
            }
            | tested(check["p_value"], threshold, look, n_tests)
        )


def _is_checked(problem: Row, name: str) -> bool:
    tags = (f"tag={tag}" for tag in problem["tags"] or ())
    slices = ("all", f"difficulty={problem['difficulty']}", *tags)
    return problem["added_at"] is not None and name in slices


def new_failure_classes(warehouse: Warehouse, night: SuiteNight, n_tests: int) -> Iterator[Row]:
    """Two classes that are neck and neck swap places by chance, so the swap is tested."""
    for entry, history in night.history.items():
        subject = night.subject("failure class", [entry])
        last, _ = night.around(subject)
        start, tonight = last["run_date"] if last else date.min, history[-1]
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
        rows = [_rows(warehouse, night.suite, day, entry) for day in days]
        old, new = (
            {row["failure_class"]: row["n_problems"] for row in own if row["share"]} for own in rows
        )
        former, leader = next(iter(old), ""), next(iter(new), CATCH_ALL[0])
        if leader in (former, CATCH_ALL[0]) or night.is_known(subject, leader):
            continue
        sizes = len(first.problem_keys), len(tonight.problem_keys)
        rise = _rise_p(old.get(leader, 0), new[leader], *sizes)
        fall = _rise_p(new.get(former, 0), old.get(former, 0), *sizes[::-1])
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
        ids = _affected(warehouse, night, entry, leader)
        row = night.finding("new_failure_class", subject, leader, summary, [entry], ids, links)
        yield row | tested(p_value, threshold, look, n_tests)


def _rows(warehouse: Warehouse, suite: str, day: date, entry: str) -> list[Row]:
    rows = (row for row in warehouse.dicts(FAILURE_CLASSES, day, entry) if row["suite"] == suite)
    return sorted(rows, key=lambda row: row["rank"])


def _rise_p(before: int, after: int, size_before: int, size_after: int) -> float:
    """The exact one-sided test of two counts' rates, given their total."""
    return (
        float(bdtr(before, before + after, size_before / (size_before + size_after)))
        if after
        else 1.0
    )


def _affected(warehouse: Warehouse, night: SuiteNight, entry: str, name: str) -> set[str]:
    """An answer counts under its first error, as it does in `failure_classes`."""
    first_errors: dict[tuple[str, int], str] = {}
    for row in warehouse.dicts(DIAGNOSTICS, night.day, entry):
        if (row["suite"], row["severity"]) == (night.suite, "error"):
            first_errors.setdefault((row["problem_id"], row["sample"]), row["failure_class"])
    return {problem for (problem, _), found in first_errors.items() if found == name} & {
        *night.problems
    }
