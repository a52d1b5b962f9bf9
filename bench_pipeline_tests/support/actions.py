"""Runs the nightly workflow's own scripts and conditions, as GitHub's runner would."""

import json
import re
import shutil
import signal
import subprocess
import sys
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import yaml

from bench_pipeline.scaffold import WORKFLOW
from bench_pipeline_tests.support import gh
from bench_pipeline_tests.support.forks import path_with_command
from bench_pipeline_tests.support.projects import wait_until

_REPOSITORY_ID = 7


@dataclass
class Run:
    checkout: Path
    temp: Path
    # What expressions can name, such as `steps.night.outcome`.
    context: dict
    is_cancelled: bool = False
    has_failed: bool = False
    outcomes: dict = field(default_factory=dict)

    @property
    def log(self):
        return (self.temp / "job.log").read_text()

    def filled(self, text):
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: self.context.get(found[1], ""), str(text))

    def allows(self, condition):
        """Conditions here are terms joined by `&&`. With no status function, success is implied."""
        statuses = {"always()": True, "!cancelled()": not self.is_cancelled}
        terms = condition.strip("${} ").split(" && ") if condition else []
        if not statuses.keys() & terms and (self.has_failed or self.is_cancelled):
            return False
        return all(statuses[term] if term in statuses else self._holds(term) for term in terms)

    def _holds(self, term):
        name, operator, value = re.fullmatch(r"(\S+) ([=!])= '(.*)'", term).groups()
        return (self.context.get(name, "") == value) == (operator == "=")


class Repository:
    """A project on GitHub: its settings, its artifacts, and a new checkout for each run."""

    def __init__(self, project, folder, gpg_home):
        self.project, self.folder, self.n_runs = project, folder, 0
        self.settings = {"secrets.WAREHOUSE_KEY": "a passphrase", "github.token": "token"}
        self.artifacts, self.state = [], folder / "github"
        self.state.mkdir()
        (self.state / "gh").write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -IS "{gh.__file__}" "$@"\n'
        )
        (self.state / "gh").chmod(0o755)
        self._variables = {
            "PATH": f"{self.state}:{path_with_command()}",
            "HOME": str(Path.home()),
            "GNUPGHOME": str(gpg_home),
            "GH_STATE": str(self.state),
            "GITHUB_REPOSITORY": "lab/bench",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def run(self, afresh=False, attempt=1, before=None, cancel_when=None):
        """`before` maps a step's id to a function of the run, to call just ahead of that step."""
        self.n_runs += attempt == 1
        place = self.folder / f"run-{self.n_runs}-{attempt}"
        context = {"runner.temp": str(place / "temp"), "runner.environment": "self-hosted"}
        context |= self.settings | {"inputs.start_afresh": "true" * afresh}
        run = Run(shutil.copytree(self.project, place / "checkout"), place / "temp", context)
        run.temp.mkdir()
        (self.state / "artifacts.json").write_text(json.dumps(self.artifacts))
        job = yaml.safe_load((run.checkout / WORKFLOW).read_text())["jobs"]["night"]
        shared = {name: run.filled(value) for name, value in job["env"].items()}
        run.context |= {f"env.{name}": value for name, value in shared.items()}
        shared |= {"GITHUB_RUN_NUMBER": str(self.n_runs), "GITHUB_RUN_ATTEMPT": str(attempt)}
        for step in job["steps"]:
            name, outcome = step.get("id", step.get("uses", "").partition("@")[0]), "skipped"
            # What would be installed is under test already.
            if name != "install" and run.allows(step.get("if")):
                (before or {}).get(name, lambda run: None)(run)
                outcome = self._step(run, name, step, shared, name == "night" and cancel_when)
            run.outcomes[name] = run.context[f"steps.{name}.outcome"] = outcome
            run.has_failed |= outcome == "failure"
        return run

    def _step(self, run, name, step, shared, cancel_when):
        if name == "actions/upload-artifact":
            self.upload(step["with"]["name"], Path(run.filled(step["with"]["path"])))
        if "run" not in step:
            return "success"
        (outputs := run.temp / "outputs").write_text("")
        variables = self._variables | shared | {"RUNNER_TEMP": run.temp, "GITHUB_OUTPUT": outputs}
        variables["GITHUB_STEP_SUMMARY"] = run.temp / "summary.md"
        variables |= {key: run.filled(value) for key, value in step.get("env", {}).items()}
        (script := run.temp / f"{name}.sh").write_text(step["run"])
        command = ["bash", "--noprofile", "--norc", "-eo", "pipefail", script]
        with (
            (run.temp / "job.log").open("a") as log,
            subprocess.Popen(
                command, cwd=run.checkout, env=variables, stdout=log, stderr=log
            ) as shell,
        ):
            if cancel_when:
                wait_until(lambda: cancel_when() or shell.poll() is not None)
                run.is_cancelled = True
                _cancel(shell)
                return "cancelled"
        for key, _, value in (line.partition("=") for line in outputs.read_text().splitlines()):
            run.context[f"steps.{name}.outputs.{key}"] = value
        return "failure" if shell.returncode else "success"

    def upload(self, name, path, head_repository_id=_REPOSITORY_ID):
        run_id, number = 1000 + self.n_runs, len(self.artifacts) + 1
        (folder := self.state / str(run_id) / name).mkdir(parents=True, exist_ok=True)
        shutil.copy(path, folder)
        created = datetime(2026, 5, 1, tzinfo=UTC) + timedelta(days=number)
        origin = {"repository_id": _REPOSITORY_ID, "head_repository_id": head_repository_id}
        self.artifacts.append(
            {
                "id": number,
                "name": name,
                "size_in_bytes": path.stat().st_size,
                "expired": False,
                "created_at": f"{created:%Y-%m-%dT%H:%M:%SZ}",
                "workflow_run": {"id": run_id, "head_branch": "main"} | origin,
            }
        )

    def last_artifact(self):
        (path,) = (self.state / str(self.artifacts[-1]["workflow_run"]["id"])).glob("*/*")
        return path.read_bytes()


def _cancel(shell):
    """The runner signals only the step's shell, and then kills all that is under it."""
    for number, seconds in ((signal.SIGINT, 7.5), (signal.SIGTERM, 2.5)):
        shell.send_signal(number)
        try:
            shell.wait(seconds)
            return
        except subprocess.TimeoutExpired:
            continue
    shell.kill()
    raise AssertionError("the runner would have killed the night")
