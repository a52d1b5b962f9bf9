import os
import subprocess

import pytest
import yaml

from bench_pipeline.scaffold import WORKFLOW, write_workflow
from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import cli, make_project, recorded

# Stands in for GitHub's command: there is an earlier run if an archive has been left in $KEPT.
GH = """#!/bin/bash
if [ "$1" = api ]; then [ ! -e "$KEPT/warehouse.tar.gpg" ] || echo 7; exit; fi
mkdir -p "${@: -1}" && cp "$KEPT/warehouse.tar.gpg" "${@: -1}"
"""


def test_init_adds_a_workflow_to_a_project_and_actionlint_accepts_it(tmp_path):
    make_project(tmp_path, "a", recorded(tmp_path, "x", []))
    config = tmp_path / "bench.toml"
    config.write_text(config.read_text().replace("k = [1, 3]", 'schedule = "17 4 * * *"'))
    cli("init", tmp_path, "--github-actions")
    assert (
        '"17 4 * * *"' in (tmp_path / WORKFLOW).read_text() and not (tmp_path / "corpus").exists()
    )
    assert "already there" in cli("init", tmp_path, "--github-actions", status=2).stderr
    subprocess.run([need_program("actionlint"), tmp_path / WORKFLOW], check=True)


def test_the_warehouse_passes_from_night_to_night_encrypted(tmp_path, tmp_path_factory):
    need_program("gpg")
    steps = yaml.safe_load(write_workflow(tmp_path, "0 2 * * *").read_text())["jobs"]["night"][
        "steps"
    ]
    scripts = {step["id"]: step["run"] for step in steps if "id" in step}
    (tmp_path / "gh").write_text(GH)
    (tmp_path / "gh").chmod(0o755)
    keys = {"GNUPGHOME": str(tmp_path_factory.mktemp("gpg"))}

    def run(step, night, key="a passphrase"):
        (folder := tmp_path / night).mkdir(exist_ok=True)
        variables = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "KEPT": tmp_path / "first"}
        variables |= {"RUNNER_TEMP": folder, "WAREHOUSE_KEY": key} | keys
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", scripts[step]], cwd=folder, env=variables, check=True
        )

    try:
        run("restore", "first")
        (tmp_path / "first/warehouse").mkdir()
        (tmp_path / "first/warehouse/paid.parquet").write_text("held out")
        run("pack", "first")
        run("restore", "second")
        assert (tmp_path / "second/warehouse/paid.parquet").read_text() == "held out"
        with pytest.raises(subprocess.CalledProcessError):
            run("restore", "third", key="another")
    finally:  # gpg leaves an agent for its home folder
        subprocess.run(["gpgconf", "--kill", "gpg-agent"], env=os.environ | keys, check=True)
