"""What a night needs next, judged from its latest runs."""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cached_property

import dagster as dg

from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.order import EVALUATE, PUBLISH, SNAPSHOT, turns
from bench_pipeline.orchestration.names import Names
from bench_pipeline.orchestration.partitions import PARTITION_TAG, entry_key, entry_of
from bench_pipeline.orchestration.runs import NightRuns
from bench_pipeline.orchestration.whole_night import JOB, OP, RunOptions
from bench_pipeline.project import Project

# On a router's run: the id of the last run of its entries that had ended.
_AFTER_TAG = "bench_pipeline/after"
_BACKFILL_TAG = "dagster/backfill"
# A run that someone terminated is not an entry's last word.
_RAN_TO_AN_END = [dg.DagsterRunStatus.SUCCESS, dg.DagsterRunStatus.FAILURE]


class NextRuns:
    def __init__(
        self,
        project: Project,
        names: Names,
        instance: dg.DagsterInstance,
        day: date,
        runs: Iterable[dg.RunRecord],
    ) -> None:
        self._project, self._names, self._instance, self._day = project, names, instance, day
        self._runs = sorted(runs, key=lambda each: each.storage_id)
        self._ended = [each for each in self._runs if each.dagster_run.is_finished]
        self._partitioned = {entry.id for entry in project.config.entries}

    def is_at_work(self) -> bool:
        """A run that a crash left unfinished stops counting once its partition is run again."""
        latest = {each.dagster_run.tags[PARTITION_TAG]: each.dagster_run for each in self._runs}
        return not all(run.is_finished for run in latest.values())

    def is_in_a_backfill(self) -> bool:
        """Whether a backfill is going to publish it, unless an entry fails."""
        ids = {each.dagster_run.tags.get(_BACKFILL_TAG) for each in self._runs}
        backfills = filter(None, map(self._instance.get_backfill, filter(None, ids)))
        return any(
            each.status.value == "REQUESTED"
            and self._names.key("revision") in (each.asset_selection or ())
            for each in backfills
        )

    def routers(self) -> list[dg.RunRequest]:
        """Those that have not run since one of their entries did."""
        requests = []
        for entry in turns(self._project.config)[1]:
            if theirs := self._runs_of(*(each.id for each in entry.members)):
                after = _last(theirs).dagster_run.run_id
                own = (each.dagster_run for each in self._runs_of(entry.id))
                if all(run.tags.get(_AFTER_TAG) != after for run in own):
                    request = dg.RunRequest(
                        run_key=f"{after}|{entry.id}",
                        partition_key=entry_key(self._day, entry.id),
                        job_name=self._names.of(EVALUATE.name),
                        tags={_AFTER_TAG: after},
                    )
                    requests.append(request)
        return requests

    def untried_entries(self) -> list[str]:
        """The first publication waits for these, or one click would publish half a night."""
        return [
            name
            for name in self._untried
            if name in self._partitioned and not self._ended_runs(entry_key(self._day, name))
        ]

    def new_entries(self) -> list[dg.RunRequest]:
        """An entry that was added since the code location loaded is in the plan, but has no
        partition. The job `night` needs none, and publishes too."""
        new = [name for name in self._untried if name not in self._partitioned]
        started_by = (run.job_name for run in self._ended_runs(str(self._day)))
        if not new or self._names.of(SNAPSHOT.name) not in started_by:
            return []
        request = dg.RunRequest(
            run_key=f"{self._day}|{_last(self._work()).dagster_run.run_id}|new",
            run_config=dg.RunConfig({self._names.of(OP): RunOptions(entries=new)}),
            partition_key=str(self._day),
            job_name=self._names.of(JOB),
        )
        return [request]

    @cached_property
    def _untried(self) -> list[str]:
        """The planned entries that have not been run, on a night that has never been published."""
        night = Night(self._project, self._day)
        if not self._work() or night.warehouse.current(self._day):
            return []
        draft = night.drafting()
        planned = draft.plan.entries if draft.plan else ()
        return [each.id for each in planned if not drafting.is_tried(draft, each.id)]

    def publication(self) -> list[dg.RunRequest]:
        """None if the site has been drawn since the night's last work, as by Materialize all."""
        if not (work := self._work()):
            return []
        last = _last(work)
        since = dg.AssetRecordsFilter(
            asset_key=self._names.key("site"),
            asset_partitions=[str(self._day)],
            after_timestamp=last.end_time or last.update_timestamp.timestamp(),
        )
        if self._instance.fetch_materializations(since, limit=1).records:
            return []
        request = dg.RunRequest(
            run_key=f"{self._day}|{last.dagster_run.run_id}",
            partition_key=str(self._day),
            job_name=self._names.of(PUBLISH.name),
        )
        return [request]

    def _work(self) -> list[dg.RunRecord]:
        """An entry's runs, and any that published a revision and left the site as it was."""
        revision, site = map(self._names.key, ("revision", "site"))

        def left_the_site_behind(run: dg.DagsterRun) -> bool:
            selected = run.asset_selection or ()
            return run.is_success and revision in selected and site not in selected

        return [e for e in self._ended if _entry_of(e) or left_the_site_behind(e.dagster_run)]

    def _runs_of(self, *entries: str) -> list[dg.RunRecord]:
        return [each for each in self._ended if _entry_of(each) in entries]

    def _ended_runs(self, partition: str) -> list[dg.DagsterRun]:
        """However long ago."""
        own = dg.RunsFilter(statuses=_RAN_TO_AN_END, tags={PARTITION_TAG: partition})
        ours = NightRuns(self._names)
        return [run for run in self._instance.get_runs(own) if run in ours]


def _entry_of(record: dg.RunRecord) -> str | None:
    return entry_of(record.dagster_run.tags[PARTITION_TAG])


def _last(ended: Sequence[dg.RunRecord]) -> dg.RunRecord:
    return max(ended, key=lambda each: (each.update_timestamp, each.storage_id))
