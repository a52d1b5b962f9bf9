import json
import re
import stat
from datetime import timedelta
from itertools import product

import jsonschema
import pytest

from bench_pipeline.board.board import having
from bench_pipeline.board.public_board import EXPLORATORY
from bench_pipeline.bundles.audit import audit_of
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.night.binding import stored_log
from bench_pipeline.night.commands.registering import register, withdraw
from bench_pipeline.night.commands.settling import settle_latest_night
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.project import Project
from bench_pipeline.registry import secrets
from bench_pipeline.registry.log import LOG_FILE
from bench_pipeline_tests.support.projects import (
    BAD,
    DAY,
    GOOD,
    cli,
    live,
    make_project,
    recorded,
    run_stages,
    task,
    write_jsonl,
)
from bench_pipeline_tests.support.registered import board_of, bundle_of, edit, three_entries

NEXT = DAY + timedelta(1)


def registered(folder):
    return register(Project.load(folder))


def listed(board):
    return {row.entry: row for row in board.registrations}


def site_text(folder, day=DAY):
    write_site(Night(Project.load(folder), day))
    return "".join(path.read_text() for path in (folder / "site").rglob("*") if path.is_file())


def test_an_unregistered_run_works_and_is_labelled(tmp_path):
    run_stages(three_entries(tmp_path))
    board = board_of(tmp_path)
    assert EXPLORATORY in board.suites[0].caveats and len(having(board.rows, window_id="all")) == 3
    assert not (tmp_path / "registry").exists()
    with pytest.raises(BenchError, match=r"(?s)registered: no entry.*--draft"):
        bundle_of(tmp_path)

    assert "2026-05-03 is now as registered" in cli("register", cwd=tmp_path).stderr
    assert "registered late" in (tmp_path / "site/index.html").read_text()
    late = board_of(tmp_path)
    assert all(row.is_late for row in late.registrations)
    assert "Registered after results existed: x, y, z." in late.suites[0].caveats
    assert "8 problems had been in a run before being registered." in late.suites[0].caveats
    assert not bundle_of(tmp_path).manifest.is_draft


def test_a_record_has_the_plan_and_registering_again_adds_nothing(tmp_path):
    three_entries(tmp_path, '[budget]\nnight_usd = 5\n[registration]\ncomparisons = [["x", "y"]]')
    assert register(Project.load(tmp_path), dry_run=True).is_new
    assert not (tmp_path / "registry").exists()
    record, _, key = registered(tmp_path)
    assert stat.S_IMODE(key.stat().st_mode) == 0o600
    assert (key.parent / ".gitignore").read_text() == "*\n"
    assert record.plan.comparisons == [["x", "y"]] and record.plan.budget_usd == 5
    assert [each.is_late for each in record.entries] == [False] * 3
    run_stages(tmp_path)
    assert not registered(tmp_path).is_new
    assert stored_log(Project.load(tmp_path)).records == [record]


def test_the_log_cannot_be_changed_cut_short_or_signed_by_another(tmp_path):
    project = Project.load(three_entries(tmp_path))
    register(project)
    withdraw(project, "y", "It lost.")
    secrets.create_key(other := tmp_path / "other/key.pem")
    with pytest.raises(InputError, match="Pass that key"):
        withdraw(project, "x", "Why not?", other)
    log = tmp_path / LOG_FILE
    first, second = log.read_text().splitlines(keepends=True)
    forged = json.loads(second) | {"signature": json.loads(first)["signature"]}
    for text, fault in (
        (first + second.replace("It lost", "Retired"), "line 2: the record was changed"),
        (second, "line 1: the record does not follow"),
        (first + json.dumps(forged), "line 2: the record is not signed"),
        (first, "has lost the record"),
    ):
        log.write_text(text)
        with pytest.raises(BenchError, match=fault):
            stored_log(project)
    log.unlink()
    with pytest.raises(BenchError, match="has lost the record"):
        register(project)


def test_the_public_board_is_ranked_among_registered_entries_alone(tmp_path):
    three_entries(tmp_path, '[registration]\nexploratory = ["secret-try"]')
    trial = recorded(tmp_path, "secret-try", [(name, GOOD) for name in "abcdefgh"])
    edit(tmp_path, "[registration]", trial.replace("m-secret-try", "M-X") + "[registration]")
    edit(tmp_path, 'model = "m-x"', 'model = "m-x"\nconflict_of_interest = "We <b>train</b> it."')
    registered(tmp_path)
    private = run_stages(tmp_path)
    assert private["secret-try"]["rank_low"] == 1 and private["x"]["rank_high"] == 4
    board = board_of(tmp_path)
    # With three pairs and not six, x's lead over y survives the correction.
    ranks = {row.entry: (row.rank_low, row.rank_high) for row in board.rows}
    assert ranks == {"x": (1, 2), "z": (1, 3), "y": (2, 3)}
    x = listed(board)["x"]
    assert (x.n_variants, x.n_unregistered, x.is_late) == (2, 1, False)
    site = site_text(tmp_path)
    assert "Conflict of interest, x: We &lt;b&gt;train" in site
    assert "secret-try" not in site + b"".join(bundle_of(tmp_path).files.values()).decode()
    document, schema = (
        json.loads((tmp_path / "site" / name).read_text())
        for name in ("leaderboard.json", "leaderboard.schema.json")
    )
    jsonschema.validate(document, schema)


def test_variants_tried_on_one_date_are_all_counted(tmp_path):
    three_entries(tmp_path)
    for n_right in range(3):
        codes = [GOOD] * n_right + [BAD] * (8 - n_right)
        recorded(tmp_path, "y", zip("abcdefgh", codes, strict=True))
        run_stages(tmp_path)
    edit(tmp_path, 'id = "y"', 'id = "fresh"')
    registered(tmp_path)
    run_stages(tmp_path)
    fresh = listed(board_of(tmp_path))["fresh"]
    assert (fresh.n_variants, fresh.n_unregistered, fresh.is_late) == (3, 2, True)


def test_failed_removed_and_replaced_entries_stay_on_the_board(tmp_path, server):
    server.reply = lambda request: (404, {"error": {"message": "no such model"}})
    three_entries(tmp_path, live("down", server))
    registered(tmp_path)
    run_stages(tmp_path)
    with pytest.raises(BenchError, match="covered: answers are missing for down"):
        bundle_of(tmp_path)
    withdraw(Project.load(tmp_path), "down", "Its provider retired it.")
    with pytest.raises(BenchError, match="The log has newer records"):
        bundle_of(tmp_path)
    assert settle_latest_night(Project.load(tmp_path)) == DAY
    first = bundle_of(tmp_path)

    edit(tmp_path, recorded(tmp_path, "y", [(name, BAD) for name in "abcdefgh"]), "")
    recorded(tmp_path, "z", [(name, GOOD) for name in "abcdefgh"])
    run_stages(tmp_path, NEXT)
    reasons = {row.entry: row.unranked_reason for row in board_of(tmp_path, NEXT).rows}
    assert (
        reasons["y"] == reasons["z"] == "missing: it is registered, and was not run as registered"
    )
    assert GOOD.split("\n")[1] not in (
        site_text(tmp_path, NEXT) and (tmp_path / "site/entries/z.html").read_text()
    )

    withdraw(Project.load(tmp_path), "y", "It lost.")
    assert [each.entry for each in registered(tmp_path).record.entries] == ["x", "z"]
    run_stages(tmp_path, NEXT)
    board = board_of(tmp_path, NEXT)
    rows = {row.entry.partition("@")[:2]: row for row in board.rows}
    assert rows["y", ""].unranked_reason == "withdrawn: It lost. It scored 0.0% on 2026-05-03"
    assert rows["z", "@"].unranked_reason.endswith("took its id. It scored 50.0% on 2026-05-03")
    assert rows["z", ""].pass_at_1 == 1 and listed(board)["z"].is_late
    assert "down is withdrawn: Its provider retired it." in board.suites[0].caveats
    assert [row.pass_at_1 for row in having(board.history, entry=rows["z", "@"].entry)] == [0.5]
    assert "It lost." in site_text(tmp_path, NEXT)
    assert len(bundle_of(tmp_path).configurations) == 5
    assert bundle_of(tmp_path, day=DAY).files == first.files


@pytest.mark.parametrize(
    ("old", "new", "departure", "amendment"),
    [
        (
            "k = [1, 3]",
            'k = [1]\ninterval = "wilson"\n[[benchmark.window]]\nid = "w"\nnights = 2',
            "`interval` is wilson.*`k` is .1.*the window w",
            "the plan's interval, k, windows changed",
        ),
        (
            'conflict_of_interest = "Ours."',
            "training_cutoff = 2020-01-01",
            "`training_cutoff` of x.*`conflict_of_interest` of x",
            "`conflict_of_interest` changed for x",
        ),
        (
            "held_out = 0.5",
            "held_out = 0.5\nsplit_seed = 3",
            "in another split",
            "problems of tiny moved",
        ),
        (
            "held_out = 0.5",
            'held_out = 0.5\nproblems = ["a", "b", "c", "d", "e"]',
            "3 problems registered and gone",
            "3 problems of tiny removed (f, g, h)",
        ),
    ],
)
def test_a_change_after_the_results_is_a_departure_and_then_an_amendment(
    tmp_path, old, new, departure, amendment
):
    edit(three_entries(tmp_path), '"humaneval"', '"humaneval"\nheld_out = 0.5')
    edit(tmp_path, 'id = "x"', 'id = "x"\nconflict_of_interest = "Ours."')
    registered(tmp_path)
    edit(tmp_path, old, new)
    run_stages(tmp_path)
    draft = bundle_of(tmp_path, is_draft=None)
    assert draft.manifest.is_draft and re.search(departure, draft.checklist[0].reason)
    registered(tmp_path)
    assert settle_latest_night(Project.load(tmp_path))
    bundle = bundle_of(tmp_path)
    assert amendment in " ".join(bundle.board.suites[0].caveats)
    assert amendment in " ".join(audit_of(bundle).notes)


def test_answers_that_grow_with_the_suite_are_one_variant(tmp_path):
    write_jsonl(three_entries(tmp_path) / "tasks.jsonl", map(task, "abcdef"))
    registered(tmp_path)
    run_stages(tmp_path)
    write_jsonl(tmp_path / "tasks.jsonl", map(task, "abcdefgh"))
    registered(tmp_path)
    assert not registered(tmp_path).is_new
    run_stages(tmp_path, NEXT)
    board = board_of(tmp_path, NEXT)
    assert [(r.entry, r.is_late, r.n_variants, r.n_unregistered) for r in board.registrations] == [
        (name, False, 1, 0) for name in "xyz"
    ]
    assert len(board.history) == 6 and board.suites[0].caveats == []
    assert not bundle_of(tmp_path).manifest.is_draft


def test_changed_answers_are_neither_pooled_nor_shown_nor_in_time(tmp_path):
    make_project(tmp_path, "abcdef", recorded(tmp_path, "x", [(name, BAD) for name in "abcdef"]))
    edit(tmp_path, "[[suite]]", '[[benchmark.window]]\nid = "w"\nnights = 2\n[[suite]]')
    registered(tmp_path)
    recorded(tmp_path, "x", [(name, GOOD) for name in "abcdef"])
    run_stages(tmp_path)
    assert [row.pass_at_1 for row in board_of(tmp_path).rows] == [None, None]
    assert (
        "3 * n" not in site_text(tmp_path) and bundle_of(tmp_path, is_draft=None).manifest.is_draft
    )
    recorded(tmp_path, "x", [(name, BAD) for name in "abcdef"])
    run_stages(tmp_path, NEXT)
    assert [row.pass_at_1 for row in bundle_of(tmp_path).board.rows] == [
        0,
        0,
    ]

    edit(tmp_path, 'model = "m-x"', 'model = "renamed"')
    recorded(tmp_path, "x", zip("abcdef", [f"\n{GOOD}"] * 5 + [f"{GOOD}# new"], strict=True))
    assert registered(tmp_path).record.entries[0].is_late


def test_a_removed_suite_is_an_amendment_and_an_unused_one_is_not_registered(tmp_path, server):
    suites = [
        f'[[suite]]\nid = "{name}"\npath = "tasks.jsonl"\nformat = "humaneval"\n'
        for name in ("two", "idle")
    ]
    make_project(tmp_path, "ab", *suites, live("m", server, suites=["tiny", "two"]))
    assert [each.suite for each in registered(tmp_path).record.suites] == ["tiny", "two"]
    run_stages(tmp_path)
    assert not bundle_of(tmp_path).manifest.is_draft
    edit(tmp_path, suites[0], "")
    edit(tmp_path, ', "two"]', "]")
    registered(tmp_path)
    run_stages(tmp_path)
    board = bundle_of(tmp_path).board
    assert "Amended after results existed: 1 suite removed (two)." in board.suites[0].caveats
    gone = board.registrations[1]
    assert (gone.suite, gone.status, gone.last_pass_at_1) == ("two", "withdrawn", 1)


def test_a_changed_problem_a_failed_control_and_no_sandbox_each_block(tmp_path):
    registered(three_entries(tmp_path))
    broken = task("h", canonical_solution="    return 0\n")
    write_jsonl(tmp_path / "tasks.jsonl", [*map(task, "abcdefg"), broken])
    run_stages(tmp_path, sandbox="none")
    with pytest.raises(BenchError) as refusal:
        bundle_of(tmp_path)
    assert "1 problem not registered and 1 problem registered and gone" in str(refusal.value)
    assert "run `bench-pipeline register`" in str(refusal.value)
    assert "controls failed on h" in str(refusal.value) and "no sandbox" in str(refusal.value)
    checklist = bundle_of(tmp_path, is_draft=True).checklist
    assert [check.passed for check in checklist] == [False, False, False, True]


def test_register_prints_the_digest_that_tells_recorded_entries_apart(tmp_path):
    printed = cli("register", "--project", three_entries(tmp_path)).stdout
    (record,) = stored_log(Project.load(tmp_path)).records
    assert all(entry.answers_digest[:12] in printed for entry in record.entries)


def test_nothing_is_written_into_a_bundle(tmp_path):
    registered(three_entries(tmp_path))
    run_stages(tmp_path)
    (bundle := bundle_of(tmp_path)).write(tmp_path / "evidence")
    (tmp_path / "r.csv").write_text("entry,problem_id,passed\na,p,1\n")
    commands = (
        "report --out",
        "findings --out",
        "publish zenodo --out",
        "rank r.csv --site",
        "publish zenodo --bundle evidence --out",
    )
    for command, out in product(commands, ("evidence", "evidence/inner")):
        assert "would fail its audit" in cli(*command.split(), out, cwd=tmp_path, status=2).stderr
    assert {path.name for path in (tmp_path / "evidence").iterdir()} == bundle.files.keys()
