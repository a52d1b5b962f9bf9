import json
import shutil
from contextlib import suppress
from importlib import metadata

import docker
import pytest

from bench_pipeline.config.sandbox import LanguageSettings
from bench_pipeline.environments.locks import LOCK_FILE, locked_pins, recorded_pins
from bench_pipeline.errors import InputError
from bench_pipeline.languages.registry import Languages
from bench_pipeline.sandbox.containers import DockerBackend
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.backends import host_toolchain
from bench_pipeline_tests.support.grading import PYTHON, grader_for, problem, verdict
from bench_pipeline_tests.support.needs import ISOLATED, need_sandbox
from bench_pipeline_tests.support.projects import (
    cli,
    make_project,
    night_of,
    run_stages,
    task,
    write_jsonl,
)
from bench_pipeline_tests.support.wheels import private_index, write_wheel

WITH_NUMPY = "import numpy\ndef triple(n):\n    return int((numpy.ones((300, 300)) @ numpy.eye(300))[0, :3].sum() * n)\n"
WITH_THRICE = "import thrice\ndef triple(n):\n    return thrice.of(n)\n"
LOCKED = ("helper==1.0", "numpy==0.1", "thrice==1.0")


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    return private_index(tmp_path_factory.mktemp("index"))


@pytest.fixture
def wheels(index, monkeypatch):
    for name, value in index[1].items():
        monkeypatch.setenv(name, value)
    return index[0]


@pytest.mark.parametrize("sandbox", [*ISOLATED, "none"])
def test_numpy_alone_is_there_by_default_for_answers_and_tests(sandbox):
    checks = """
import importlib.util, os, subprocess, sys
assert "numpy" not in sys.modules
assert not any(map(importlib.util.find_spec, ["pandas", "pytest", "pip"]))
subprocess.run([sys.executable, "-S", "-c", "import numpy"], check=True)
"""
    uses_numpy = problem("import numpy\nassert numpy.isclose(candidate(4), 12)")
    with grader_for(sandbox, memory_mb=256) as grader:
        result = verdict(grader, checks + WITH_NUMPY, uses_numpy)
        assert result.outcome == "pass", result
        assert grader.platform.packages == f"numpy=={metadata.version('numpy')}"
        if sandbox != "none":
            writing = "import numpy\nopen(numpy.__file__, 'a')"
            assert "Error: [Errno " in verdict(grader, writing).detail


def test_a_lock_holds_its_versions_and_names_no_index(wheels, tmp_path):
    assert locked_pins(["thrice"], tmp_path) == LOCKED
    write_wheel(wheels, "extra", "1.0")
    write_wheel(wheels, "helper", "2.0")
    try:
        assert locked_pins(["thrice", "extra"], tmp_path) == ("extra==1.0", *LOCKED)
        assert locked_pins(["thrice"], tmp_path) == LOCKED
        assert "/" not in (tmp_path / LOCK_FILE).read_text()
        (tmp_path / LOCK_FILE).unlink()
        assert "helper==2.0" in locked_pins(["thrice"], tmp_path)
    finally:
        next(wheels.glob("helper-2.0*")).unlink()


def test_bad_packages_are_refused_and_lock_nothing(wheels, tmp_path):
    with pytest.raises(InputError, match=r"absent, numpy cannot be installed"):
        locked_pins(["absent"], tmp_path)
    assert not (tmp_path / LOCK_FILE).exists()
    for text in ("-e.", "./folder", "a@file:///a.whl", "a.tar.gz"):
        with pytest.raises(InputError, match="is not a package's name"):
            recorded_pins(text)
    with pytest.raises(InputError, match="`packages` are for Python"):
        Languages({})["rust"].having(LOCKED)


def test_two_suites_of_a_night_differ_and_a_bundle_replays_each(wheels, tmp_path):
    answers = [{"task_id": name, "solution": WITH_THRICE} for name in "ab"]
    write_jsonl(tmp_path / "x.jsonl", answers)
    make_project(
        tmp_path,
        "ab",
        'packages = []\n[[suite]]\nid = "rich"\npath = "tasks.jsonl"\nformat = "humaneval"\npackages = ["thrice"]',
        '[[entry]]\nid = "x"\nmodel = "m"\nanswers = { tiny = "x.jsonl", rich = "x.jsonl" }',
    )
    run_stages(tmp_path)
    rows = night_of(tmp_path).rows(VERDICTS, "x")
    found = {(row.suite, row.passed, row.packages, bool(row.packages_digest)) for row in rows}
    assert found == {("tiny", False, None, False), ("rich", True, " ".join(LOCKED), True)}
    assert len({row.grading_digest for row in rows}) == 4
    cli("bundle", "--draft", "--out", "b", cwd=tmp_path)
    (elsewhere := tmp_path / "elsewhere").mkdir()
    audit = cli("audit", "../b", "--replay", "--json", cwd=elsewhere)
    assert json.loads(audit.stdout)["n_replayed"] == 4


def test_grade_counts_missing_modules_and_takes_packages(wheels, tmp_path):
    write_jsonl(tmp_path / "p.jsonl", [task("a")])
    codes = [WITH_THRICE, WITH_THRICE, "def triple(n):\n    from absent.part import x"]
    write_jsonl(tmp_path / "a.jsonl", [{"task_id": "a", "solution": code} for code in codes])
    grade = ("grade", "p.jsonl", "a.jsonl", "--package")
    assert "missing module: 2 thrice, 1 absent" in cli(*grade, "helper", cwd=tmp_path).stdout
    summary = json.loads(cli(*grade, "thrice", "--json", cwd=tmp_path).stdout)
    assert (summary["n_passed"], summary["missing_modules"]) == (2, {"absent": 1})


def test_an_image_keeps_its_own_packages_and_gains_a_suites(tmp_path, request):
    need_sandbox("docker")
    toolchain, client = host_toolchain(PYTHON), docker.from_env()
    base = DockerBackend(toolchain, PYTHON.version_command, 0).platform.image_id
    site = tmp_path / "site-packages"
    shutil.copytree(toolchain.packages.folder, site, ignore=shutil.ignore_patterns("tests"))
    (site / "own.py").write_text("")
    archive = shutil.make_archive(tmp_path / "site", "tar", tmp_path, site.name)
    container = client.containers.create(base, ["unused"])
    with open(archive, "rb") as file:  # noqa: PTH123
        container.put_archive(str(toolchain.paths[0]), file)
    images = [container.commit().id]
    container.remove()
    python = Languages({"python": LanguageSettings(image=images[0])})["python"]
    try:
        with grader_for("docker", language=python) as grader:
            assert verdict(grader, f"import own\n{WITH_NUMPY}").passed
            own = grader.platform
        assert (own.packages, own.packages_digest) == (*toolchain.packages.installed, None)
        request.getfixturevalue("wheels")
        with grader_for("docker", language=python.having(["helper==1.0"])) as grader:
            images.insert(0, grader._workers._backend._image_id)
            assert verdict(grader, f"import own, helper\n{WITH_NUMPY}").passed
            assert grader.platform.image_id == own.image_id
    finally:
        for image in images:
            with suppress(docker.errors.APIError):
                client.images.remove(image, force=True)
