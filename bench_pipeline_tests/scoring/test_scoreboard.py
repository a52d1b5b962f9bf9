import pytest

from bench_pipeline.digests import text_digest
from bench_pipeline.errors import BenchError
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages import verdicts
from bench_pipeline.project import Project
from bench_pipeline.sandbox.contract import SandboxError
from bench_pipeline.tables.scoring import COMPARISONS, PASS_AT_K
from bench_pipeline.verification import workers
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    make_project,
    recorded,
    run_stages,
    task,
    write_jsonl,
)

IDS = [f"t{n}" for n in range(12)]


def solving(folder, name, count):
    return recorded(
        folder, name, [(each, GOOD if n < count else BAD) for n, each in enumerate(IDS)]
    )


def test_rates_weigh_problems_alike_and_usage_adds_up(tmp_path):
    entry = recorded(tmp_path, "x", [])
    answers = zip("aaab", [GOOD, BAD, "def (", GOOD], [1, 2, 3, 10], strict=True)
    usage = {"input_tokens": 7, "cost_usd": 0.25}
    write_jsonl(
        tmp_path / "x.jsonl",
        [{"task_id": t, "solution": c, "latency_s": s, **usage} for t, c, s in answers],
    )
    score = run_stages(make_project(tmp_path, "ab", entry))["x"]
    expected = {
        "n_problems": 2,
        "n_samples": 4,
        "n_passed": 2,
        "coverage": 1,
        "pass_at_1": 2 / 3,
        "compile_rate": 5 / 6,
        "input_tokens": 28,
        "cost_usd": 1,
        "cost_per_solved_usd": 0.5,
        "latency_p50_s": 2.5,
        "latency_p99_s": 9.79,
    }
    assert {name: score[name] for name in expected} == pytest.approx(expected)
    assert (
        score["output_tokens"] is None and score["ci_low"] < score["pass_at_1"] < score["ci_high"]
    )
    assert score["config_digest"] == text_digest(score["config"])
    assert open_warehouse(tmp_path).rows(PASS_AT_K)[1].pass_at_k is None


def test_ranks_separate_only_what_paired_tests_separate(tmp_path):
    entries = [
        solving(tmp_path, name, count) for name, count in (("weak", 1), ("best", 12), ("close", 11))
    ]
    scores = run_stages(make_project(tmp_path, IDS, *entries))
    assert {name: (row["rank_low"], row["rank_high"]) for name, row in scores.items()} == {
        "best": (1, 2),
        "close": (1, 2),
        "weak": (3, 3),
    }
    pair = open_warehouse(tmp_path).rows(COMPARISONS)[1]
    assert (pair.entry_a, pair.entry_b, pair.delta) == (
        "best",
        "weak",
        pytest.approx(11 / 12),
    )
    assert (pair.p_value, pair.p_adjusted) == (2 / 2**11, 6 / 2**11)


def test_a_partial_file_gets_no_rank_unless_the_subset_is_chosen(tmp_path):
    entry = recorded(tmp_path, "x", [("a", GOOD), ("z", GOOD)])
    score = run_stages(make_project(tmp_path, "abc", entry))["x"]
    assert score["unranked_reason"] == "partial: answers are missing for 2 problems: b, c"
    score = run_stages(make_project(tmp_path, "abc", 'problems = ["a"]', entry))["x"]
    assert (score["rank_low"], score["is_subset"]) == (1, True)


def test_sandbox_faults_are_not_the_models_and_only_they_are_retried(tmp_path, monkeypatch):
    answers = zip("abcde", [GOOD, GOOD, BAD, GOOD + "# lost", GOOD + "# lost"], strict=True)
    make_project(tmp_path, "abcde", recorded(tmp_path, "x", answers))
    ask = workers.LocalWorkers._ask

    def flaky(self, batch, start, count):
        if "# lost" in batch.codes[start]:
            raise SandboxError("it did not start")
        return ask(self, batch, start, count)

    with monkeypatch.context() as broken:
        broken.setattr(workers, "RETRY_PAUSES_S", (0,))
        broken.setattr(workers.LocalWorkers, "_ask", flaky)
        score = run_stages(tmp_path)["x"]
    figures = [
        score[name] for name in ("coverage", "possible_low", "possible_high", "n_infra_errors")
    ]
    assert figures == pytest.approx([0.6, 0.4, 0.8, 2]) and score["rank_low"] is None

    project = Project.load(tmp_path)
    assert (
        verdicts.run(Night(project, DAY).drafting(), project.entry("x")).facts["programs run"] == 2
    )
    assert run_stages(tmp_path)["x"]["pass_at_1"] == 0.8


def test_verdicts_on_other_tests_settings_or_platforms_are_not_used(tmp_path):
    entries = [recorded(tmp_path, name, [("a", GOOD), ("b", GOOD)]) for name in "xy"]
    assert run_stages(make_project(tmp_path, "ab", *entries))["y"]["pass_at_1"] == 1
    changed = make_project(tmp_path, ["a", task("b", expected=13)], *entries)
    assert run_stages(changed)["y"]["pass_at_1"] == 0.5
    assert not run_stages(changed, sandbox="none")["y"]["is_isolated"]

    # An entry alone cannot be graded otherwise than the others were.
    make_project(
        tmp_path, ["a", task("b", expected=13)], entries[0], entries[1].replace("m-y", "z")
    )
    with pytest.raises(BenchError, match=r"controls ran with .*none.* without --entry"):
        run_stages(changed, entries="y")
