from bench_pipeline_tests.support.projects import GOOD, cli, make_project, recorded, run_stages


def test_a_replay_takes_the_nights_entries_and_limits_and_not_todays(tmp_path):
    hungry = f"room = bytearray(300 << 20)\n{GOOD}"
    kept, gone = (recorded(tmp_path, name, [("a", hungry)]) for name in ("kept", "gone"))
    assert run_stages(make_project(tmp_path, "a", kept, gone))["kept"]["n_passed"] == 1
    make_project(tmp_path, "a", kept, "[sandbox]\nmemory_mb = 256")
    (tmp_path / "gone.jsonl").unlink()
    assert "All 2 verdicts agree." in cli("sandbox", "replay", cwd=tmp_path).stderr
