"""Turning a repository's history into tasks, by running each commit's tests on both sides of it."""

import json
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from bench_pipeline.authoring import statements
from bench_pipeline.authoring.commits import Commit, history, repository_name
from bench_pipeline.config.replay import Profiles
from bench_pipeline.corpus.formats.swe_bench import problem_from, profiles_in
from bench_pipeline.digests import digest
from bench_pipeline.errors import InputError, unwritable
from bench_pipeline.files import parse_json, read_jsonl, read_text
from bench_pipeline.files.atomic import locked, replacing
from bench_pipeline.progress import Progress
from bench_pipeline.tasks.kind import LOSSES
from bench_pipeline.tasks.project.results import Settled
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader

TASKS_FILE, REPOS_FOLDER = "tasks.jsonl", "repos"
_REJECTED_FILE = ".rejected.json"
# Progress is saved after each batch of this many.
_COMMITS_AT_ONCE = 8

Task = dict[str, Any]
# Given the tasks, it returns a new statement for each that it can, and who wrote them.
Rewriter = Callable[[Sequence[Task]], tuple[list[str | None], str]]


@dataclass(frozen=True)
class Mined:
    repository: str
    n_commits: int
    n_candidates: int
    n_tried_now: int
    # Of the candidates.
    tasks: list[Task]
    rejected: dict[str, dict[str, str]]

    @property
    def losses(self) -> dict[str, int]:
        return dict(Counter(each["loss"] for each in self.rejected.values()).most_common())


class Mine:
    """A folder of tasks, with a link to each repository that they are from."""

    def __init__(self, folder: Path, clone: Path) -> None:
        self._folder, self._clone = folder, clone.resolve()
        self._commits = [*history(clone)]
        self._repository = repository_name(clone)
        self._tasks: dict[str, Task] = {}
        self._rejected: dict[str, dict[str, str]] = {}

    def dig(
        self,
        grader: Grader,
        limit: int | None,
        issues: dict[str, str],
        progress: Progress,
        rewriter: Rewriter | None = None,
    ) -> Mined:
        candidates = [each for each in self._commits if each.is_candidate][:limit]
        with locked(self._folder / ".lock"):
            profiles = self._open()
            known = self._tasks.keys() | self._rejected
            untried = [each for each in candidates if each.name not in known]
            for start in range(0, len(untried), _COMMITS_AT_ONCE):
                progress(start, len(untried))
                self._try(untried[start : start + _COMMITS_AT_ONCE], grader, profiles, issues)
                self._save(profiles)
            progress(len(untried), len(untried))
            tasks = [self._tasks[each.name] for each in candidates if each.name in self._tasks]
            self._restate(candidates, issues)
            if rewriter:
                _rewrite([e for e in tasks if e["provenance"] == statements.FROM_MESSAGE], rewriter)
            self._save(profiles)
        rejected = {e.name: self._rejected[e.name] for e in candidates if e.name in self._rejected}
        n_read = (
            self._commits.index(candidates[-1]) + 1
            if len(candidates) == limit
            else len(self._commits)
        )
        return Mined(self._repository, n_read, len(candidates), len(untried), tasks, rejected)

    def _open(self) -> Profiles:
        folder, link = self._folder, self._folder / REPOS_FOLDER / self._repository
        if link.exists() and link.resolve() != self._clone:
            fix = "Remove the link to use this clone instead, or give another --out."
            raise InputError(f"{link} links to another clone. {fix}")
        if link.resolve() != self._clone:
            try:
                link.parent.mkdir(parents=True, exist_ok=True)
                link.unlink(missing_ok=True)
                link.symlink_to(self._clone)
                (folder / REPOS_FOLDER / ".gitignore").write_text("*\n")
            except OSError as error:
                raise unwritable(link, error) from None
        if (path := folder / TASKS_FILE).exists():
            self._tasks = {str(e.get("commit", n)): e for n, e in read_jsonl(path)}
        profiles = profiles_in(folder)
        with suppress(InputError, ValueError, KeyError):  # then they are only tried again
            saved = parse_json(read_text(folder / _REJECTED_FILE), folder / _REJECTED_FILE)
            # A new profile may mend them, and the index may have been out of reach.
            if saved["profiles"] == _digest(profiles):
                own = saved["commits"].items()
                self._rejected = {name: e for name, e in own if LOSSES[e["loss"]] == "judge"}
        return profiles

    def _try(
        self, commits: Sequence[Commit], grader: Grader, profiles: Profiles, issues: dict[str, str]
    ) -> None:
        drafts = {}
        for commit in commits:
            try:
                drafts[commit.name] = self._draft(commit, issues)
            except UnicodeDecodeError:
                self._rejected[commit.name] = {"loss": "other", "reason": "its diff is not UTF-8"}
        controls = run_controls(grader, [problem_from(each, profiles) for each in drafts.values()])
        for (name, task), control in zip(drafts.items(), controls.values(), strict=True):
            if not control.settled:
                self._rejected[name] = {
                    "loss": control.loss or "other",
                    "reason": str(control.reason),
                }
                continue
            settled = Settled.model_validate_json(control.settled)
            lists = {"FAIL_TO_PASS": settled.must_turn, "PASS_TO_PASS": settled.must_stay}
            self._tasks[name] = task | {key: [*names] for key, names in lists.items()}

    def _draft(self, commit: Commit, issues: dict[str, str]) -> Task:
        task = {
            "instance_id": f"{self._repository.replace('/', '__')}-{commit.name[:10]}",
            "repo": self._repository,
            "commit": commit.name,
            "base_commit": commit.parent,
            "created_at": commit.made_at,
            "patch": commit.diff(self._clone, of_tests=False),
            "test_patch": commit.diff(self._clone, of_tests=True),
        }
        return task | _stated(task, *self._statement(commit, issues))

    def _statement(self, commit: Commit, issues: dict[str, str]) -> tuple[str, str]:
        return statements.statement_for(commit.name, commit.whole_message(self._clone), issues)

    def _restate(self, commits: Sequence[Commit], issues: dict[str, str]) -> None:
        for commit in commits if issues else ():
            statement, provenance = self._statement(commit, issues)
            task = self._tasks.get(commit.name)
            if task and provenance == statements.FROM_ISSUE != task["provenance"]:
                task |= _stated(task, statement, provenance)

    def _save(self, profiles: Profiles) -> None:
        in_order = sorted(self._tasks.values(), key=lambda task: str(task.get("created_at")))
        with replacing(self._folder / TASKS_FILE) as draft:
            draft.write_text("".join(f"{json.dumps(task)}\n" for task in in_order), "utf-8")
        with replacing(self._folder / _REJECTED_FILE) as draft:
            saved = {"profiles": _digest(profiles), "commits": self._rejected}
            draft.write_text(json.dumps(saved, indent=1), "utf-8")


def _stated(task: Task, statement: str, provenance: str) -> Task:
    tags = [*statements.faults_of(statement, task["patch"], task["test_patch"])]
    return {"problem_statement": statement, "provenance": provenance, "tags": tags}


def _rewrite(tasks: Sequence[Task], rewriter: Rewriter) -> None:
    texts, author = rewriter(tasks)
    for task, text in zip(tasks, texts, strict=True):
        if text:
            task |= _stated(task, text, f"mined; the statement is model-written, by {author}")


def _digest(profiles: Profiles) -> str:
    return digest(profiles.model_dump(mode="json"))
