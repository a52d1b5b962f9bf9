"""The stage that copies the corpus into the warehouse."""

from collections.abc import Mapping

from bench_pipeline.corpus import snapshots
from bench_pipeline.corpus.formats.loading import upstream_hash
from bench_pipeline.corpus.snapshots import Suites
from bench_pipeline.corpus.splits.rotation import upkeep_warnings
from bench_pipeline.errors import abbreviated
from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Summary
from bench_pipeline.night.suites import load_snapshot
from bench_pipeline.tables.corpus import PROBLEM_VERSIONS, PROBLEMS
from bench_pipeline.tables.scoring import LEADERBOARD


def run(night: Night) -> Summary:
    """Every suite as it was that night. One row of `problems` is a problem, by its digest."""
    settings = night.project.config.suites
    corpora = [night.project.corpus(suite) for suite in settings]
    suites = {corpus.suite.id: corpus.chosen() for corpus in corpora}
    hashes = {suite.id: upstream_hash(suite, suites[suite.id]) for suite in settings}
    summary = take_snapshot(night, suites, hashes)
    for warning in upkeep_warnings(corpora, night.day):
        night.listener.warn(warning)
    return summary


def take_snapshot(night: Night, suites: Suites, hashes: Mapping[str, str | None]) -> Summary:
    warehouse = night.warehouse
    if kept := _kept_suites(night, suites):
        suites = {**suites, **kept}
        hashes = {**hashes, **{row.suite: row.problem_set_hash for row in night.rows(PROBLEMS)}}
    last = [day for day in warehouse.dates(PROBLEMS) if day <= night.day][-1:]
    for warning in snapshots.side_changes(warehouse.nights(PROBLEMS, last), suites):
        night.listener.warn(warning)
    digests = {name: {each.digest for each in problems} for name, problems in suites.items()}
    known = warehouse.known(PROBLEM_VERSIONS, set[str]().union(*digests.values()))
    night.store(snapshots.snapshot_of(night.day, suites, hashes))
    night.forget_suites()
    listing = [
        {
            "suite": name,
            "snapshot_digest": snapshots.snapshot_digest(problems),
            "problem_set_hash": hashes.get(name),
            "n_problems": len(problems),
            "n_new_versions": len(digests[name] - known),
        }
        for name, problems in suites.items()
    ]
    return Summary({"suites": listing, "problems": sum(map(len, suites.values()))})


def _kept_suites(night: Night, suites: Suites) -> Suites:
    """A night that was published is closed by a later one, or by an erratum that it lacks."""
    warehouse, day = night.warehouse, night.day
    if not warehouse.files(PROBLEMS, day):
        return {}
    stored, published = load_snapshot(warehouse, day), warehouse.dates(LEADERBOARD)
    corrected = snapshots.new_errata(stored, suites)
    is_closed = day in published and (published[-1] > day or bool(corrected))
    if changed := snapshots.changed_suites(stored, suites):
        errata = f", with errata for {abbreviated(corrected)}" if corrected else ""
        outcome = (
            "That night is published, so it keeps its snapshot. Run a later date."
            if is_closed
            else "No later night rests on it, so it is taken again."
        )
        night.listener.warn(
            f"{abbreviated(changed)} changed after the snapshot of {day}{errata}. {outcome}"
        )
    return stored if is_closed else {}
