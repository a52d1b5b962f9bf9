"""What a night used, held against its registration by the pipeline and by the audit."""

import json
import shutil
from datetime import timedelta
from pathlib import Path

import pytest

from bench_pipeline import languages
from bench_pipeline.bundles.audit import audit_of, faults_of
from bench_pipeline.project import Project
from bench_pipeline.verification.setup import Setup
from bench_pipeline_tests.support.projects import (
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    run_stages,
    sql,
)
from bench_pipeline_tests.support.registered import bundle_of, edit, resealed

PYTHON_PROFILE = Path(languages.__file__).with_name("profiles") / "python"


def small_project(folder, *tables, code=GOOD):
    return make_project(folder, "ab", recorded(folder, "x", [("a", code), ("b", GOOD)]), *tables)


def refusal(folder):
    return cli("bundle", "--out", "evidence", cwd=folder, status=1).stderr


def passed_off_as_registered(draft, **changes):
    board, checklist = draft.json("leaderboard.json"), draft.json("checklist.json")
    board["registration"] |= {"status": "registered", "departures": []}
    checklist[0] |= {"passed": True, "reason": None}
    changes |= {"leaderboard.json": board, "checklist.json": checklist}
    return resealed(draft, changes, is_draft=False)


def own_profile(folder):
    profile = shutil.copytree(PYTHON_PROFILE, folder / "languages/python") / "profile.toml"
    profile.write_text(profile.read_text().replace(', "py3"', ""))


@pytest.mark.parametrize(
    ("change", "departure", "amendment"),
    [
        (
            ("[sandbox]", "[sandbox]\nmemory_mb = 512\noutput_mb = 1"),
            "`memory_mb` is 512, and 1024 is registered; `output_mb` is 1, and 16",
            "the plan's limits changed",
        ),
        (
            ("k = [1, 3]", "k = [1, 3]\nmax_withheld = 0.9"),
            "`max_withheld` is 0.9",
            "the plan's max_withheld changed",
        ),
        (
            ('"humaneval"', '"humaneval"\npackages = []'),
            "the set of packages of tiny is not as registered",
            "the set of packages of tiny changed",
        ),
        (
            own_profile,
            "the language profile of tiny is not as registered",
            "the language profile of tiny changed",
        ),
    ],
)
def test_a_change_of_set_up_is_a_departure_and_then_an_amendment(
    tmp_path, change, departure, amendment
):
    cli("register", cwd=small_project(tmp_path, "[sandbox]"))
    run_stages(tmp_path)
    change(tmp_path) if callable(change) else edit(tmp_path, *change)
    assert not bundle_of(tmp_path).manifest.is_draft, "today's files are not the night's"
    run_stages(tmp_path)
    assert departure in refusal(tmp_path)
    assert "not as registered" in cli("leaderboard", cwd=tmp_path).stdout
    assert departure in "; ".join(sql(tmp_path, "FROM registrations")[0]["departures"])
    forged = passed_off_as_registered(bundle_of(tmp_path, is_draft=True))
    assert "is not registered" in " ".join(faults_of(forged))
    cli("register", cwd=tmp_path)
    bundle = bundle_of(tmp_path)
    assert amendment in " ".join(bundle.board.suites[0].caveats)
    assert amendment in " ".join(audit_of(bundle).notes)


def test_a_shorter_time_limit_blocks_release_and_cannot_be_hidden_from_a_replay(tmp_path):
    slow = "import time\nwhile time.process_time() < 0.5: pass\n" + GOOD
    cli("register", cwd=small_project(tmp_path, "[sandbox]\ntimeout_s = 3", code=slow))
    edit(tmp_path, "timeout_s = 3", "timeout_s = 0.2")
    assert "`timeout_s` is 0.2, and 3.0 is registered" in cli("run", cwd=tmp_path).stderr
    edit(tmp_path, "timeout_s = 0.2", "timeout_s = 3")
    assert "`timeout_s` is 0.2" in refusal(tmp_path)

    draft = bundle_of(tmp_path, is_draft=True)
    (line,) = draft.json("platform.jsonl")
    claimed = {"platform.jsonl": [line | {"setup": line["setup"] | {"timeout_s": 3}}]}
    assert "it had less time" in faults_of(passed_off_as_registered(draft, **claimed))[0]
    silent = {"platform.jsonl": [line | {"setup": None}]}
    passed_off_as_registered(draft, **silent).write(tmp_path / "silent")
    assert "does not say which limits" in cli("audit", tmp_path / "silent").stdout
    replayed = cli("audit", tmp_path / "silent", "--replay", status=1).stderr
    assert "it says timeout, and here it is pass" in replayed


def test_a_replay_has_the_nights_memory_and_not_the_auditors(tmp_path):
    hungry = "held = bytearray(300_000_000)\n" + GOOD
    cli("register", cwd=small_project(tmp_path, "[sandbox]\nmemory_mb = 256", code=hungry))
    assert run_stages(tmp_path)["x"]["pass_at_1"] == 0.5
    cli("bundle", "--out", "evidence", cwd=tmp_path)
    assert "Replayed 2 of 2" in cli("audit", tmp_path / "evidence", "--replay").stdout


def test_a_toolchain_is_known_by_what_the_project_chose(tmp_path):
    def chosen(folder, setting):
        folder.mkdir(exist_ok=True)
        project = Project.load(small_project(folder, f"[language.python]\n{setting}"))
        return Setup.chosen(project, "tiny", "python").toolchain_digest

    here, there, machines = tmp_path / "here", tmp_path / "there", tmp_path / "python"
    settings = [f'toolchain = "{machines}"', 'toolchain = "own"', 'image = "a"', 'image = "b"']
    assert chosen(here, "") is None and chosen(there, "") is None
    for path in (here / "own", there / "own", machines):
        path.write_text("one")
    first = [chosen(here, each) for each in settings]
    assert len({*first}) == 4 and first == [chosen(there, each) for each in settings]
    for path in (here / "own", machines):
        path.write_text("two")
    assert chosen(here, settings[0]) == first[0] and chosen(here, settings[1]) != first[1]


def test_a_smaller_budget_departs_only_if_it_stops_an_entry(tmp_path, server):
    prices = "prices = { input_usd_per_mtok = 1, output_usd_per_mtok = 1 }"
    make_project(tmp_path, "ab", live("m", server, budget_usd=5) + prices)
    cli("register", cwd=tmp_path)
    edit(tmp_path, "budget_usd = 5", "budget_usd = 0")
    run_stages(tmp_path)
    edit(tmp_path, "budget_usd = 0", "budget_usd = 4")
    assert "m was stopped by a smaller budget than is registered" in refusal(tmp_path)
    run_stages(tmp_path)
    cli("bundle", "--out", "evidence", cwd=tmp_path)


def test_only_a_named_night_is_released_and_naming_one_late_shows(tmp_path):
    nights = "nights = [2026-05-03, { from = 2026-06-01, to = 2026-06-03 }]"
    window = '[[benchmark.window]]\nid = "tonight"\nnights = 1'
    small_project(tmp_path, f"[registration]\n{nights}", window)
    listed = "2026-05-03, 2026-06-01 to 2026-06-03"
    assert listed in cli("register", cwd=tmp_path).stderr
    run_stages(tmp_path)
    named = bundle_of(tmp_path).board
    assert len(named.registration.nights) == 4 and not named.registration.amendments

    run_stages(tmp_path, DAY + timedelta(1))
    assert f"2026-05-04 is not a named night ({listed})" in refusal(tmp_path)
    draft = bundle_of(tmp_path, is_draft=True)
    assert "not a named night" in draft.board.suites[0].caveats[1]
    assert "is not registered" in " ".join(faults_of(passed_off_as_registered(draft)))

    edit(tmp_path, "[2026-05-03,", "[2026-05-04, 2026-07-01,")
    cli("register", cwd=tmp_path)
    page = (tmp_path / "site/index.html").read_text()
    assert "2026-05-04, 2026-06-01 to 2026-06-03, 2026-07-01" in page
    cli("bundle", "--out", "evidence", cwd=tmp_path)
    notes = " ".join(json.loads(cli("audit", "evidence", "--json", cwd=tmp_path).stdout)["notes"])
    for amendment in ("1 night named (2026-05-04)", "1 night dropped (2026-05-03)"):
        assert f"Amended after results existed: {amendment}" in notes and amendment in page


def test_a_first_record_that_names_a_night_with_results_is_an_amendment(tmp_path):
    run_stages(small_project(tmp_path, "[registration]\nnights = 2026-05-03"))
    cli("register", cwd=tmp_path)
    assert "1 night named (2026-05-03)" in " ".join(bundle_of(tmp_path).board.suites[0].caveats)
