from datetime import date, timedelta

import pytest

from bench_pipeline.config.benchmark import Method
from bench_pipeline.errors import InputError
from bench_pipeline.night.commands.comparisons import compare_on_night
from bench_pipeline.scoring.contamination import contamination_checks
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.windows import Window
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.support.boards import DAY, made_up_project, results_of, write_night
from bench_pipeline_tests.support.projects import cli


def january(day):
    return date(2026, 1, day)


def table(project, name, day=DAY):
    return open_warehouse(project).rows(TABLES[name], day)


def test_a_dated_window_has_both_ends_and_ranks_only_entries_that_precede_it():
    cutoffs = {"clean": january(2), "inside": january(3), "later": january(9)}
    results = results_of({name: [0, 0, 1, 1, 0, 1] for name in [*cutoffs, "unknown"]}, 1, cutoffs)
    found = rank_window(results, Window("w", january(3), january(5)), Method())
    rows = {row.entry: row for row in found.rows}
    assert found.window.problem_ids == ["p002", "p003", "p004"]
    assert [name for name, row in rows.items() if row.rank_low] == ["clean", "unknown"]
    assert [name for name, row in rows.items() if row.is_cutoff_unknown] == ["unknown"]
    assert "inside the window" in rows["inside"].unranked_reason
    assert "after the window" in rows["later"].unranked_reason
    assert (rows["inside"].pass_at_1, rows["inside"].post_cutoff_pass_at_1) == (2 / 3, 0.5)
    assert rows["later"].post_cutoff_pass_at_1 is None and len(found.comparisons) == 1


def test_min_coverage_admits_an_entry_and_ranks_are_then_on_shared_problems():
    results = results_of(
        {"full": [1, 1, 0, 0, 0], "most": [None, 1, 1, 0, 0], "few": [1, *[None] * 4]}
    )
    strict = {row.entry: row for row in rank_window(results, Window("all"), Method()).rows}
    assert (strict["most"].possible_low, strict["most"].possible_high) == pytest.approx((0.4, 0.6))
    assert strict["most"].rank_low is None and strict["full"].pass_at_1 == 0.4

    found = rank_window(results, Window("all"), Method(min_coverage=0.8))
    assert [(row.entry, row.pass_at_1, row.rank_high) for row in found.rows] == [
        ("most", 0.5, 2),
        ("full", 0.25, 2),
        ("few", None, None),
    ]
    assert (found.window.n_problems, found.window.n_unshared) == (4, 1)


def test_entries_that_share_nothing_get_no_rank():
    found = rank_window(
        results_of({"a": [1, None], "b": [None, 0]}), Window("all"), Method(min_coverage=0.5)
    )
    assert {row.unranked_reason for row in found.rows} == {"unranked: the entries share no problem"}


def test_an_entry_alone_or_with_little_before_its_cutoff_is_untestable():
    def reasons(passes, cutoff):
        checks = contamination_checks(results_of(passes, 1, {"a": cutoff}), [])
        return [check.reason for check in checks]

    assert reasons({"a": [1] * 20}, january(10)) == ["no other entry answered the same problems"]
    assert reasons({"a": [1] * 20, "b": [1] * 20}, january(2)) == [
        "fewer than 5 problems precede its cutoff",
        "its cutoff is unknown",
    ]


def test_a_night_has_a_window_for_each_split_and_regression_data_backs_no_claim(tmp_path):
    recent = f'window = [{{ id = "recent", days = {(DAY - january(4)).days + 1} }}]'
    project = made_up_project(tmp_path, {"a": "training_cutoff = 2026-01-02", "b": ""}, recent)
    problems = {n: {"split": "train" if n < 2 else "held_out"} for n in range(5)}
    problems[1]["frozen_splits"] = problems[2]["frozen_splits"] = ["v1"]
    problems[4]["is_regression"] = True
    rows = write_night(project, {"a": "1 1 0 0 1", "b": "0 0 0 0 0"}, problems=problems)
    assert {row.window_id: row.problem_ids for row in table(project, "windows")} == {
        "all": ["p00", "p01", "p02", "p03", "p04"],
        "train": ["p00", "p01"],
        "held_out": ["p02", "p03"],
        "post_cutoff": ["p02", "p03"],
        "frozen-v1": ["p01", "p02"],
        "recent": ["p03"],
    }
    assert (rows["all", "a"].pass_at_1, rows["all", "a"].post_cutoff_pass_at_1) == (0.6, 0)
    assert table(project, "contamination")[0].n_after == 2
    by_default, on_all = (
        compare_on_night(open_warehouse(project), DAY, "a", "b", None, w)["tiny"]
        for w in (None, "all")
    )
    assert (by_default.delta, on_all.delta) == (0.5, 0.6)
    assert "leaving out 1 regression problem" in by_default.sentence

    write_night(project, {"a": "1 1 0 0 1 1", "b": "0 0 0 0 0 0"}, DAY + timedelta(1), problems)
    sizes = {row.window_id: row.n_problems for row in table(project, "windows", DAY + timedelta(1))}
    assert (sizes["all"], sizes["frozen-v1"]) == (6, 2)


def test_a_run_window_counts_a_reused_answer_once(tmp_path):
    entries = {"live": "", "file": 'answers = { tiny = "unused" }'}
    project = made_up_project(tmp_path, entries, 'window = [{ id = "pool", nights = 3 }]')
    for night, (batch, word) in enumerate([("old", "1"), ("x", "0"), ("x", "0"), ("y", "1")]):
        rows = write_night(
            project, dict.fromkeys(entries, f"{word} {word}"), DAY + timedelta(night), batch=batch
        )
    for name in entries:
        assert (rows["pool", name].n_samples, rows["pool", name].pass_at_1) == (4, 0.5)
        assert rows["all", name].n_samples == 2

    changed = {0: {"mark": "other tests"}}
    rows = write_night(project, dict.fromkeys(entries, "1 1"), DAY + timedelta(3), changed, "y")
    assert (rows["pool", "live"].n_samples, rows["pool", "live"].pass_at_1) == (3, 0.75)


def test_the_funnel_counts_every_loss_by_cause(tmp_path):
    project = made_up_project(tmp_path, {"a": "samples = 2"})
    problems = {
        n: {"status": status, "is_scored": False}
        for n, status in enumerate(["withheld", "disputed"])
    }
    write_night(project, {"a": "- - 11 1! c0 1"}, problems=problems)
    assert [(row.cause, row.n_lost, row.n_left) for row in table(project, "funnel")] == [
        *[(None, 0, 6), ("disputed", 1, 5), ("withheld", 1, 4)],
        *[(None, 0, 8), ("missing", 1, 7), ("infra_error", 1, 6)],
        *[("compile_error", 1, 5), ("wrong_answer", 1, 4)],
    ]


def test_errata_leave_published_nights_alone_and_their_effect_is_shown(tmp_path):
    project = made_up_project(tmp_path, {"a": "", "gone": ""})
    write_night(project, {"a": "0 0 1 0", "gone": "1 1 1 1"})
    published = {path: path.read_bytes() for path in tmp_path.rglob(f"{DAY}.parquet")}
    errata = [
        {"suite": "tiny", "problem_id": f"p0{n}", "version": 2, "kind": kind}
        for n, kind in enumerate(["corrected", "disputed"])
    ]
    problems = {0: {"mark": "mended"}, 1: {"status": "disputed", "is_scored": False}}
    for night in (1, 2):  # the last problem changes too, which is no erratum's doing
        write_night(
            project,
            {"a": "1 - 1 1", "gone": "- - - -"},
            DAY + timedelta(night),
            problems,
            errata=errata,
        )
    assert [
        (
            row.entry,
            row.published_date,
            row.published_pass_at_1,
            row.corrected_pass_at_1,
        )
        for row in table(project, "errata_effects", DAY + timedelta(2))
    ] == [("a", DAY, 0.25, pytest.approx(2 / 3)), ("gone", DAY, 1, None)]
    assert published == {path: path.read_bytes() for path in published}


def test_usage_has_intervals_and_the_frontier_leaves_out_what_is_dearer_and_worse(tmp_path):
    project = made_up_project(
        tmp_path, dict.fromkeys("abc", ""), 'interval = "Bootstrap"\nseed = 7'
    )
    rows = write_night(project, {"a": "1 1 0 0 0 0", "b": "1 0 0 0 0 0", "c": "1 1 1 1 0 1"})
    assert [rows["all", name].is_on_frontier for name in "abc"] == [True, False, True]
    row, score = rows["all", "a"], table(project, "scoreboard")[0]
    assert row.mean_cost_usd_ci_low < row.mean_cost_usd == pytest.approx(0.002)
    assert row.mean_latency_s is None and row.mean_output_tokens_ci_high == 100
    assert (row.ci_low, row.ci_high) == (score.ci_low, score.ci_high) == (0, 2 / 3)


def test_compare_answers_in_a_sentence(tmp_path):
    project = made_up_project(tmp_path, dict.fromkeys(["best", "close", "weak", "part"], ""))
    write_night(
        project,
        {"best": "1 " * 12, "close": "1 " * 11 + "0", "weak": "0 " * 12, "part": "1 " + "- " * 11},
    )

    def sentence(*names):
        return compare_on_night(open_warehouse(project), DAY, *names, None, None)["tiny"].sentence

    assert sentence("best", "weak").startswith("best is better than weak: +100.0 points on 12")
    assert "unresolved: +8.3 points" in sentence("best", "close")
    assert "unresolved, because part is partial" in sentence("best", "part")
    with pytest.raises(InputError, match="Did you mean 'weak'"):
        sentence("best", "wek")
    output = cli("compare", "weak", "close", "--project", tmp_path).stdout
    assert output.startswith("weak is worse than close: -91.7 points") and "for 3 pairs" in output


@pytest.mark.parametrize(
    ("window", "message"),
    [
        ('id = "all"\ndays = 3', "line 5: 'all' is the id of a built-in"),
        ('id = "w"\nfrom = 2026-02-01\nto = 2026-01-01', "line 6: `from` is later"),
        ('id = "w"\nnight = 3', "line 6: unknown key 'night'. Did you mean 'nights'"),
        ('id = "w"', "selects nothing"),
    ],
)
def test_a_bad_window_names_its_line(tmp_path, window, message):
    with pytest.raises(InputError, match=message):
        made_up_project(tmp_path, {"a": ""}, f"[[benchmark.window]]\n{window}")
