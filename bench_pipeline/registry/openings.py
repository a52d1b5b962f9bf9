"""Opening the commitments to held-out problems that have retired."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from datetime import date

from bench_pipeline.digests import canonical
from bench_pipeline.project import Project
from bench_pipeline.registry.binding import Binding
from bench_pipeline.tables.corpus import ProblemVersionRow
from bench_pipeline.tables.registry import OpeningRow


def new_openings(
    project: Project,
    binding: Binding,
    unopened: Mapping[str, str],
    versions: Callable[[Collection[str]], Mapping[str, ProblemVersionRow]],
) -> Iterator[OpeningRow]:
    """`unopened` has the digests of stored versions, by their salted commitments."""
    for suite, retired in _retired(project, binding.day).items():
        own = {each.commitment for each in binding.log.problems(suite)} & unopened.keys()
        for version in versions({unopened[each] for each in own if retired}).values():
            if (content := json.loads(version.content))["id"] in retired:
                yield OpeningRow(
                    commitment=binding.commitments.salted(version.problem_digest).value,
                    suite=suite,
                    problem_id=content["id"],
                    opened_on=binding.day,
                    salt=binding.commitments.salt(version.problem_digest),
                    content=canonical(content),
                )


def _retired(project: Project, day: date) -> dict[str, set[str]]:
    # From the corpus and not the snapshot, because a suite of held-out problems loses the retired.
    corpora = {each.id: project.corpus(each).problems.values() for each in project.config.suites}
    held_out = {each.id for problems in corpora.values() for each in problems if each.is_held_out}
    return {
        suite: {p.id for p in problems if p.retired_on and p.retired_on <= day} - held_out
        for suite, problems in corpora.items()
    }
