"""The starter project, from a wheel that is installed outside the checkout."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import cli, recompute, sql

QUERIES = sorted((CHECKOUT / "warehouse/queries").glob("*.sql"))


@pytest.fixture(scope="module")
def starter(tmp_path_factory):
    folder = tmp_path_factory.mktemp("installed")

    def python(*arguments, program=folder / "venv/bin/python", cwd=folder):
        return subprocess.run(
            [program, *arguments], cwd=cwd, check=True, capture_output=True, text=True
        ).stdout

    python(
        "-m",
        "hatchling",
        "build",
        "-t",
        "wheel",
        "-d",
        folder,
        program=sys.executable,
        cwd=CHECKOUT,
    )
    python("-m", "venv", "--without-pip", "venv", program=sys.executable)
    (packages,) = folder.glob("venv/lib/*/site-packages")
    python("-m", "zipfile", "-e", *folder.glob("*.whl"), packages)
    # Dependencies are borrowed. Their folder's own .pth files, which name the checkout, are not read.
    (packages / "dependencies.pth").write_text(str(Path(pytest.__file__).parents[1]))
    assert str(packages) in python("-c", "import bench_pipeline; print(bench_pipeline.__file__)")
    command = "-c", "from bench_pipeline.cli.main import main; main()"
    python(*command, "init", "my bench")
    output = python(*command, "run", "--project", "my bench")
    python(*command, "bundle", "--draft", "--project", "my bench", "--out", "evidence")
    return folder / "my bench", output


def test_run_prints_the_leaderboard_and_its_page(starter):
    folder, output = starter
    assert f"Page: {folder}/site/index.html" in output and (folder / "site/index.html").exists()
    scores = sql(folder, "SELECT entry, n_problems, n_samples, n_passed, harness FROM scoreboard")
    assert [row["n_samples"] for row in scores] == [60, 60, 300]
    for row in scores:
        assert (row["n_problems"], row["harness"]) == (60, "recorded") and row["n_passed"] > 0
        assert re.search(rf"{row['entry']} +{row['n_passed']}/{row['n_samples']}", output)


def test_its_bundle_recomputes_with_nothing_installed(starter):
    assert "Exploratory" in starter[1] and not (starter[0] / "registry").exists()
    assert recompute(starter[0].parent / "evidence").stdout.startswith("OK: ")


@pytest.mark.parametrize("path", QUERIES, ids=lambda path: path.stem)
def test_an_example_query(starter, path):
    text = (starter[0] / "warehouse/queries" / path.name).read_text()
    rows = json.loads(
        cli("sql", "-", "--project", starter[0], "--format", "json", input=text).stdout
    )
    # The starter has one night, and pays for nothing.
    assert bool(rows) != (path.stem in ("04_what_flipped", "07_cost_by_month"))


def test_sql_prints_tables_and_csv(starter):
    query = "SELECT '=a' AS text, -1 AS number, NULL AS nothing, '[red]x' || chr(27) AS odd"
    assert (
        cli("sql", query, "--format", "csv", cwd=starter[0]).stdout.splitlines()[1]
        == "'=a,-1,,[red]x\x1b"
    )
    assert cli("sql", query, cwd=starter[0]).stdout.split()[-4:] == [
        "=a",
        "-1",
        "NULL",
        "[red]x\ufffd",
    ]


def test_init_overwrites_nothing(starter):
    assert "already has" in cli("init", starter[0], status=2).stderr


def test_constraints_pin_versions_and_hold_no_urls():
    for line in (CHECKOUT / "constraints.txt").read_text().splitlines():
        assert re.fullmatch(r"[\w.-]+==[\w.]+", line)
