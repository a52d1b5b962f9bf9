"""When a night gets a new plan, and what of its work it keeps.

The latest night follows bench.toml, and so does one that has never been published. An earlier one
keeps its plan unless it is revised, with a reason.
"""

from collections.abc import Collection, Mapping

from bench_pipeline.errors import BenchError, InputError, suggestion
from bench_pipeline.night import drafting
from bench_pipeline.night.binding import stored_log
from bench_pipeline.night.context import Night
from bench_pipeline.night.environments import require_same_grading
from bench_pipeline.night.format_1_plans import reconstructed_plan
from bench_pipeline.night.plan import Plan, planned_entry
from bench_pipeline.project import Project
from bench_pipeline.warehouse import layout, repair
from bench_pipeline.warehouse.drafts import drafted_dates
from bench_pipeline.warehouse.manifests import StoredFile
from bench_pipeline.warehouse.opening import open_warehouse

_REVISE = "`bench-pipeline run --date {} --revise REASON`"


def has_controls(night: Night) -> bool:
    """Whether entries can be run on it as it stands."""
    draft = night.drafting()
    if not draft.plan:
        return bool(night.warehouse.current(night.day))
    return not draft.under_plan().controls_fault


def check_warehouse(night: Night) -> None:
    """Before anything is planned or paid for."""
    lost = repair.mend(night.warehouse, night.listener.warn)
    repair.require_fit_to_spend(night.warehouse, lost)
    if lost:
        night.listener.warn(f"{repair.lost_in_words(night.warehouse, lost)} The run continues.")


def is_closed(night: Night) -> bool:
    published = night.warehouse.chain.latest
    return night.day in published and night.day < max(published) and not night.revise


def keep_plan(night: Night, entries: Collection[str] | None = None) -> None:
    """For a closed night, of which only what is missing may be done."""
    draft, fix = night.drafting(), _REVISE.format(night.day)
    if not (plan := _drafted_plan(draft)):
        raise BenchError(
            f"files of {night.day} are lost. Restore them, or run it again with {fix}."
        )
    for name in entries or ():
        if (
            (planned := plan.entry(name))
            and not planned.settings
            and not drafting.is_finished(draft, name)
        ):
            raise InputError(f"{name} has changed since {night.day}. To run it, use {fix}.")
        if not planned:
            known = suggestion(name, [each.id for each in plan.entries])
            raise InputError(f"{night.day} has no entry {name!r}. {known} To add it, use {fix}.")
    night.listener.warn(
        f"{night.day} is a past night, so it keeps its plan: the settings and files that it was "
        f"run with. Only missing work is done. To apply the current ones, use {fix}."
    )
    _require_same_grading(draft, entries, f"To grade all of it here, use {fix}.")


def plan_entries(night: Night, names: Collection[str]) -> None:
    """Take today's settings of these entries, and of the routers that replay them, into the plan
    of a night that has its controls. No other entry is touched."""
    if is_closed(night):
        return keep_plan(night, names)
    draft, project = night.drafting(), night.project.without_draft_suites()
    old = _drafted_plan(draft) or draft.required_plan()
    entries = {each.id: each for each in old.entries}
    for entry in map(project.entry, names):
        entries[entry.id] = planned_entry(project, entry)
    for router in project.config.entries:
        if router.id in entries and {each.id for each in router.members}.intersection(names):
            entries[router.id] = planned_entry(project, router)
    # A live entry that names no suites answers those of the plan.
    suites = tuple(each.id for each in old.suites)
    for name, each in entries.items():
        if each.settings and not {"suites", "answers"} & each.settings.keys():
            entries[name] = each.model_copy(update={"suites": suites})
    in_order = sorted(entries.values(), key=lambda each: each.harness == "router")
    plan = old.model_copy(update={"entries": tuple(in_order), "log_head": stored_log(project).head})
    _require_whole(plan)
    fix = "Run the whole night, without --entry, to grade all of it here."
    _require_same_grading(draft, names, fix, plan)
    return adopt(night, plan)


def take_in_the_log(night: Night) -> None:
    """The one change of plan that leaves the night's scores and ranks as they are."""
    warehouse, day, old = night.warehouse, night.day, _drafted_plan(night.drafting())
    assert old
    plan = old.model_copy(update={"log_head": stored_log(night.project).head})
    stored = layout.record(warehouse.root, layout.PLANS, day, plan.encoded())
    warehouse.edit_draft(
        day, lambda _: {"plan": stored, "reason": "; ".join(plan.changes_from(old))}
    )


def adopt(night: Night, plan: Plan, snapshot: Mapping[str, StoredFile] | None = None) -> None:
    """Make it the plan of the night's draft. `snapshot` is needed if its problems are new."""
    draft, warehouse, day = night.drafting(), night.warehouse, night.day
    old = _drafted_plan(draft)
    if old and not any(plan.changes_from(old)) and not night.revise and _runs_alike(plan, old):
        return
    parts = dict(snapshot or {})
    if old and not any(plan.grading_changes_from(old)):
        parts |= drafting.still_valid(warehouse.draft(day).parts, plan.entries_kept_from(old))
    stored = layout.record(warehouse.root, layout.PLANS, day, plan.encoded())
    fields = {"plan": stored, "reason": night.revise or _reason(night, plan), "parts": parts}
    warehouse.edit_draft(day, lambda _: fields)


def _runs_alike(plan: Plan, old: Plan) -> bool:
    """A file that has only moved changes no plan, but the work that is left must find it."""
    return {e.id: e.settings for e in plan.entries} == {e.id: e.settings for e in old.entries}


def _reason(night: Night, plan: Plan) -> str | None:
    if not night.warehouse.chain.last_revision(night.day):
        return None
    if not night.warehouse.current(night.day):
        return "files of the revision before were lost"
    return "; ".join(plan.changes_from(night.plan or reconstructed_plan(night))) or None


def _drafted_plan(draft: Night) -> Plan | None:
    warehouse, day = draft.warehouse, draft.day
    if not draft.plan and warehouse.current(day):
        plan = reconstructed_plan(draft.published())
        stored = layout.record(warehouse.root, layout.PLANS, day, plan.encoded())
        warehouse.edit_draft(day, lambda _: {"plan": stored})
    return draft.plan


def _require_whole(plan: Plan) -> None:
    suites, runnable = {each.id for each in plan.suites}, {e.id for e in plan.entries if e.settings}
    for each in plan.entries:
        members = (each.settings or {}).get("router", {}).get("entries", ())
        for name in (*set(each.suites) - suites, *set(members) - runnable):
            fix = "Run the whole night, without --entry."
            raise InputError(f"{each.id} needs {name!r}, which is not in the night's plan. {fix}")


def _require_same_grading(
    draft: Night, entries: Collection[str] | None, fix: str, plan: Plan | None = None
) -> None:
    """Or we would pay for answers that cannot be graded like the night's others."""
    old = draft.plan
    assert old
    done = (plan or old).entries_kept_from(old)
    names = [each.id for each in old.entries] if entries is None else entries
    if not all(name in done and drafting.is_finished(draft, name) for name in names):
        planned = draft.under_plan()
        if not planned.controls_fault:
            require_same_grading(planned.project, [*planned.suites.values()], fix)


def entries_under_way(project: Project) -> list[str]:
    """Those of the nights that have been started, which bench.toml may have lost since."""
    if not (days := drafted_dates(project.warehouse_folder)):
        return []
    view = open_warehouse(project).drafting(*days)
    plans = (Night(project, day, view=view).plan for day in days)
    return [entry.id for plan in plans if plan for entry in plan.entries]
