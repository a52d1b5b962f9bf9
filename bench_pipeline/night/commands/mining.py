"""`corpus mine`, and the same for the suites that name a repository."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from bench_pipeline.authoring.mining import REPOS_FOLDER, Mine, Mined, Task
from bench_pipeline.authoring.statements import read_issues, rewriting_prompt
from bench_pipeline.config.entries import Entry
from bench_pipeline.config.replay import Profiles
from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.corpus.formats.swe_bench import problem_from
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError
from bench_pipeline.generation.identity import request_settings
from bench_pipeline.generation.recipients import require_allowed
from bench_pipeline.generation.requests import Request
from bench_pipeline.languages.registry import Languages
from bench_pipeline.languages.replies import without_reasoning
from bench_pipeline.night.live_answers import replies_outside_a_night
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tasks.kind import Control, Sources
from bench_pipeline.tasks.registry import Tasks
from bench_pipeline.verification.cache import cache_file
from bench_pipeline.verification.grader import open_grader

# The newest candidates that a night looks at. Older ones are for `corpus mine`.
NIGHTLY_LIMIT = 100


def mine(
    project: Project | None,
    clone: Path,
    out: Path,
    listener: Listener,
    limit: int | None = None,
    issues: Path | None = None,
    rewrite: str | None = None,
    settings: Sandbox | None = None,
) -> Mined:
    """In a project it fills the project's lock and cache, so that a night has less to run."""
    rewriter = None
    if rewrite:
        if not project or not (entry := project.entry(rewrite)).provider or entry.most_turns > 1:
            raise InputError("--rewrite needs an entry that has a `provider` and no repair turns.")
        rewriter = partial(_rewritten, project, entry, out, listener)
    found, texts = Mine(out, clone), read_issues(issues) if issues else {}
    python = (project.languages if project else Languages.without_project())["python"]
    cache = cache_file(project.warehouse_folder if project else None)
    sources = Sources(out / REPOS_FOLDER, locks=project.root if project else None)
    settings = settings or (project.config.sandbox if project else Sandbox())
    cluster = project.config.cluster if project else None
    with open_grader(python, settings, cluster, cache, sources) as grader:
        return found.dig(grader, limit, texts, listener.progress("commits"), rewriter)


def mine_suites(project: Project, listener: Listener) -> dict[str, Mined]:
    return {
        suite.id: mine(project, suite.mine, suite.path, listener, NIGHTLY_LIMIT)
        for suite in project.config.suites
        if suite.mine
    }


def _rewritten(
    project: Project, entry: Entry, out: Path, listener: Listener, tasks: Sequence[Task]
) -> tuple[list[str | None], str]:
    if any(
        e.held_out and e.path.resolve().is_relative_to(out.resolve()) for e in project.config.suites
    ):
        require_allowed(project, entry, {task["instance_id"] for task in tasks})
    requests = []
    for task in tasks:
        prompt = rewriting_prompt(task["problem_statement"], task["patch"], task["test_patch"])
        key, problem = digest([request_settings(entry), prompt]), problem_from(task, Profiles())
        kind = Tasks(project.languages["python"]).kind_of(problem)
        requests.append(
            Request(key, [key], prompt, out.name, problem, 0, kind, Control("ok", None, 0))
        )
    replies = replies_outside_a_night(project, entry, requests, listener)
    texts = (without_reasoning(replies.get(each.digest, "")) for each in requests)
    return [text and text.strip() for text in texts], entry.model
