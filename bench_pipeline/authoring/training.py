"""The problems that may be trained on."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

from bench_pipeline.authoring import leaks
from bench_pipeline.authoring.leaks import Listed
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.errors import InputError, abbreviated
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Kind
from bench_pipeline.tasks.registry import Tasks, sources_in


class Trainable(NamedTuple):
    suite: str
    problem: Problem
    kind: Kind
    # The same in every suite that poses the problem in this language.
    task: object


def training_set(
    project: Project, suites: Collection[str]
) -> tuple[list[Trainable], dict[str, list[str]]]:
    """Those of `suites`, and the ids that are left out, by cause."""
    corpora = [*map(project.corpus, project.without_draft_suites().config.suites)]
    eligible = [
        Listed(corpus, problem)
        for corpus in corpora
        if corpus.suite.id in suites
        for problem in corpus.chosen()
        if problem.split == "train"
    ]
    if not eligible:
        raise InputError(
            f"no problem of {abbreviated([*suites])} is training-eligible. Split a suite with "
            "`held_out` in bench.toml; held_out = 0 makes all of it eligible."
        )
    listed = leaks.every_problem(corpora)
    telling = {each.known.key for each in leaks.leaks(listed, leaks.twins(listed))}
    kept, left_out = [], defaultdict(list)
    for each in eligible:
        suite, problem = each.corpus.suite.id, each.problem
        language = project.languages[problem.language]
        kind = Tasks(language, sources_in(project, suite)).kind_of(problem)
        if problem.is_disputed:
            left_out["disputed"].append(problem.id)
        elif each.key in telling:
            left_out["too close to a held-out problem"].append(problem.id)
        elif kind.unsupported(problem):
            left_out[f"not supported in {language.title}"].append(problem.id)
        else:
            kept.append(Trainable(suite, problem, kind, (each.key, language.id)))
    return kept, dict(left_out)


def problem_records(problems: Iterable[Trainable]) -> Iterator[dict[str, Any]]:
    """Each with its reference, once in each language."""
    for suite, problem, kind, _ in {each.task: each for each in problems}.values():
        yield {
            "task_id": problem.id,
            "suite": suite,
            "language": kind.language.id,
            "prompt": kind.whole_prompt(problem),
            "solution": problem.reference,
        } | problem.model_dump(mode="json", include={"group", "added_at", "provenance"})
