import pytest

from bench_pipeline.errors import BenchError
from bench_pipeline.tasks.kind import Control
from bench_pipeline.verification import controls
from bench_pipeline.verification.controls import require_enough, run_controls
from bench_pipeline_tests.support.grading import grader_for, problem, verdict
from bench_pipeline_tests.support.projects import (
    GOOD,
    cli,
    make_project,
    recorded,
    run_stages,
    task,
)
from bench_pipeline_tests.support.registered import board_of


@pytest.mark.parametrize(
    ("test", "reference", "reason"),
    [
        (
            "assert candidate(4) == 12",
            "import not_installed\n" + GOOD,
            "its reference fails: ModuleNotFound",
        ),
        ("candidate(4)", GOOD, "an empty answer passes"),
        ("assert candidate(4)", GOOD, "an always-equal answer passes"),
        ("assert candidate(4) ==", GOOD, "the tests are broken"),
    ],
)
def test_a_problem_that_cannot_tell_right_from_wrong_is_withheld(grader, test, reference, reason):
    control = run_controls(grader, [problem(test, reference=reference)])["triple"]
    assert control.status == "withheld" and control.reason.startswith(reason)


def test_the_first_reference_does_not_shrink_a_suite(tmp_path):
    bare = [task(f"p{n}", canonical_solution=None) for n in range(1, 60)]
    weak = task("weak", canonical_solution=None, test="def check(candidate):\n    candidate(4)\n")
    answers = recorded(tmp_path, "x", [(f"p{n}", GOOD) for n in range(60)])
    make_project(tmp_path, ["p0", *bare, weak], answers)
    caveat = "no reference checks the tests of 59 problems"
    said = cli("probe", cwd=tmp_path).stderr
    assert caveat in said and "weak is withheld from every entry: an empty answer passes" in said
    score = run_stages(tmp_path)["x"]
    assert (score["n_problems"], score["pass_at_1"]) == (60, 1)
    assert f"Uncontrolled: {caveat}" in "".join(board_of(tmp_path).suites[0].caveats)
    refusal = cli("bundle", "--out", "evidence", cwd=tmp_path, status=1).stderr
    assert "tiny has problems with no reference" in refusal


def test_a_problem_with_no_reference_has_the_toolchain_probed(grader, monkeypatch):
    monkeypatch.setattr(controls, "failed_probes", lambda grader, probes: ["It cannot compile."])
    full = problem(id="full", reference=GOOD)
    assert run_controls(grader, [full])["full"].status == "ok"
    with pytest.raises(BenchError, match="does not work in the sandbox"):
        run_controls(grader, [full, problem(id="bare")])


def test_the_limit_grows_with_the_references_time():
    slow = "import time\nwhile time.process_time() < 0.6: pass\n" + GOOD
    with grader_for("local", timeout_s=0.5) as grader:
        controls = run_controls(
            grader, [problem(id="slow", reference=slow), problem(reference=GOOD)]
        )
    assert (controls["triple"].cpu_limit_s, controls["slow"].cpu_limit_s) == (0.5, 4.0)


@pytest.mark.parametrize(
    "slow",
    [
        problem(
            "import time\nwhile time.process_time() < 1.5: pass\nassert candidate(4) == 12",
            reference=GOOD,
        ),
        problem(reference="import time\ntime.sleep(1)\n" + GOOD),
    ],
)
def test_a_reference_passes_under_the_limit_that_it_sets(slow):
    with grader_for("local", timeout_s=0.2) as grader:
        limit_s = run_controls(grader, [slow])["triple"].cpu_limit_s
        assert verdict(grader, slow.reference, slow, limit_s).outcome == "pass"


@pytest.mark.parametrize(
    ("withheld", "total", "share", "stops"),
    [
        (1, 3, 0.2, False),
        (2, 3, 0.2, True),
        (1, 1, 1, True),
        (1, 100, 0, True),
        (20, 100, 0.2, False),
    ],
)
def test_too_many_withheld_problems_stop_the_run(withheld, total, share, stops):
    controls = {
        f"p{n}": Control("withheld" if n < withheld else "ok", "why", 3) for n in range(total)
    }
    if stops:
        with pytest.raises(BenchError, match="p0"):
            require_enough("suite", controls, share)
    else:
        assert require_enough("suite", controls, share) is None


def test_no_model_is_blamed_for_a_withheld_problem(tmp_path):
    broken = task("c", canonical_solution="    import not_installed\n")
    make_project(
        tmp_path, ["a", "b", broken], recorded(tmp_path, "x", [(name, GOOD) for name in "abc"])
    )
    score = run_stages(tmp_path)["x"]
    assert (score["n_problems"], score["pass_at_1"], score["status"]) == (2, 1.0, "complete")
