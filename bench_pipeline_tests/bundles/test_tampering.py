"""One thing in a bundle is changed, and the audit must name it."""

import json
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bench_pipeline.bundles.audit import faults_of, read_bundle
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.errors import BenchError
from bench_pipeline.night.commands.registering import register
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import cli, run_stages
from bench_pipeline_tests.support.registered import bundle_of, edit, resealed, three_entries

HEADLINES = ["pass_at_1", "ci_low", "ci_high", "rank_low", "rank_high", "n_passed", "coverage"]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = three_entries(tmp_path_factory.mktemp("project"))
    edit(folder, 'format = "humaneval"', 'format = "humaneval"\nheld_out = 0.4')
    register(Project.load(folder))
    run_stages(folder)
    return folder


@pytest.fixture(scope="module")
def sound(folder):
    return bundle_of(folder)


def a_byte(bundle, draw):
    name = draw(st.sampled_from(sorted(name for name, data in bundle.files.items() if data)))
    data = bytearray(bundle.files[name])
    data[draw(st.integers(0, len(data) - 1))] ^= draw(st.integers(1, 255))
    return Bundle(bundle.files | {name: bytes(data)}), name


def a_verdict(bundle, draw):
    rows = bundle.json("observations.jsonl")
    row = draw(st.sampled_from(rows))
    row |= {"passed": not row["passed"], "outcome": "wrong_answer" if row["passed"] else "pass"}
    return resealed(bundle, {"observations.jsonl": rows}), f"rows, {row['entry']}: pass_at_1"


def a_headline(bundle, draw):
    board = bundle.json("leaderboard.json")
    row, name = draw(st.sampled_from(board["rows"])), draw(st.sampled_from(HEADLINES))
    row[name] += 1 if type(row[name]) is int else draw(st.sampled_from([-0.1, 1e-5, 0.01]))
    return resealed(bundle, {"leaderboard.json": board}), f"{row['entry']}: {name} is"


def a_p_value(bundle, draw):
    board = bundle.json("leaderboard.json")
    pair, name = (
        draw(st.sampled_from(board["comparisons"])),
        draw(st.sampled_from(["p_value", "p_adjusted"])),
    )
    pair[name] /= 2
    return resealed(bundle, {"leaderboard.json": board}), f"{pair['entry_b']}: {name} is"


def a_dropped_entry(bundle, draw):
    gone, board = draw(st.sampled_from("xyz")), bundle.json("leaderboard.json")

    def without(rows):
        return [r for r in rows if gone not in map(r.get, ("entry", "entry_a", "entry_b"))]

    board = {
        name: without(each) if isinstance(each, list) else each for name, each in board.items()
    }
    names = "observations.jsonl", "answers.jsonl", "configurations.jsonl"
    changes = {name: without(bundle.json(name)) for name in names} | {"leaderboard.json": board}
    return resealed(bundle, changes), f"the registered {gone} is missing"


def a_dropped_sample(bundle, draw):
    rows = bundle.json("observations.jsonl")
    row = rows.pop(draw(st.integers(0, len(rows) - 1)))
    return resealed(bundle, {"observations.jsonl": rows}), row["entry"]


def an_added_file(bundle, draw):
    name = draw(st.sampled_from(["notes.txt", ".hidden", "json.py", "manifest.json.bak"]))
    is_listed = draw(st.booleans())
    return resealed(bundle, {name: "x"}) if is_listed else Bundle(bundle.files | {name: b""}), name


def a_removed_file(bundle, draw):
    name = draw(st.sampled_from(sorted(bundle.files)))
    return Bundle({key: data for key, data in bundle.files.items() if key != name}), name


def a_path_that_leaves(bundle, draw):
    path = draw(st.sampled_from(["../outside", "/absolute/file", "a/../../b", "..", "C:\\x"]))
    changed = resealed(bundle, {path: "x"})
    return Bundle({name: data for name, data in changed.files.items() if name != path}), repr(path)


def a_problem(bundle, draw):
    rows = bundle.json("problems.jsonl")
    row = draw(st.sampled_from([each for each in rows if each["content"]]))
    row["content"] = row["content"].replace("== 12", "== 13")
    return resealed(bundle, {"problems.jsonl": rows}), f"{row['problem_id']}: commitment"


def a_models_name(bundle, draw):
    rows, board = bundle.json("configurations.jsonl"), bundle.json("leaderboard.json")
    name = draw(st.sampled_from("xyz"))
    for row in (each for each in rows + board["rows"] if each["entry"] == name):
        row |= {"model": "famous", "config": '{"model":"famous","stop":["[hidden]"]}'}
    return resealed(
        bundle, {"configurations.jsonl": rows, "leaderboard.json": board}
    ), f"{name}: model is famous"


def a_record(bundle, draw):
    (record,) = bundle.json("registry.jsonl")
    draw(st.sampled_from(record["entries"]))["is_late"] = True
    return resealed(bundle, {"registry.jsonl": [record]}), "registry.jsonl, line 1"


@pytest.mark.parametrize(
    "change",
    [
        *(a_byte, a_verdict, a_headline, a_p_value, a_dropped_entry, a_dropped_sample),
        *(an_added_file, a_removed_file, a_path_that_leaves, a_problem, a_record, a_models_name),
    ],
)
@settings(max_examples=15)
@given(data=st.data())
def test_every_change_is_caught_and_named(sound, change, data):
    changed, name = change(sound, data.draw)
    assert any(name in fault for fault in faults_of(changed)), faults_of(changed)


def test_repairing_digests_alone_is_not_what_fails(sound):
    assert faults_of(resealed(sound, {"leaderboard.json": sound.json("leaderboard.json")})) == []


def test_a_draft_cannot_be_passed_off_as_a_release(tmp_path):
    run_stages(three_entries(tmp_path))
    draft = bundle_of(tmp_path, is_draft=True)
    assert (
        "not marked as a draft, and is not registered"
        in faults_of(resealed(draft, is_draft=False))[0]
    )
    ticked = [check | {"passed": True} for check in draft.json("checklist.json")]
    assert "checklist.json, registered" in faults_of(resealed(draft, {"checklist.json": ticked}))[0]
    answers = draft.json("answers.jsonl")
    answers[0]["text"] += "# mended"
    assert (
        "not the answers that were recorded"
        in faults_of(resealed(draft, {"answers.jsonl": answers}))[0]
    )


@pytest.mark.parametrize(
    "junk", [[], {"rows": 1}, None, "[" * 100_000], ids=lambda junk: str(junk)[:9]
)
@pytest.mark.parametrize("name", ["leaderboard.json", "checklist.json"])
def test_a_file_of_the_wrong_form_is_named(sound, name, junk):
    assert name in faults_of(resealed(sound, {name: junk}))[-1]


def test_a_field_that_no_check_reads_is_named_if_it_cannot_be_read(sound):
    board = sound.json("leaderboard.json") | {"errata": [{"noted_on": "soon"}]}
    with pytest.raises(BenchError, match=r"leaderboard\.json: it does not have the expected form"):
        _ = resealed(sound, {"leaderboard.json": board}).board


def test_a_link_is_never_followed(sound, tmp_path):
    sound.write(tmp_path / "bundle")
    shutil.move(tmp_path / "bundle/answers.jsonl", tmp_path)
    (tmp_path / "bundle/answers.jsonl").symlink_to(tmp_path / "answers.jsonl")
    with pytest.raises(BenchError, match=r"answers\.jsonl: it is a link"):
        read_bundle(tmp_path / "bundle")


def test_audit_never_runs_the_bundles_script_and_replay_finds_a_false_verdict(sound, tmp_path):
    # Swapping two answers' texts leaves every figure as it was.
    answers = sound.json("answers.jsonl")
    name = answers[0]["problem_id"]
    right, wrong = (
        next(a for a in answers if (a["entry"], a["problem_id"]) == (e, name)) for e in "xy"
    )
    right["text"], wrong["text"] = wrong["text"], right["text"]
    planted = f"open({str(tmp_path / 'ran')!r}, 'w')"
    resealed(sound, {"answers.jsonl": answers, "recompute.py": planted}).write(tmp_path / "b")
    passed = cli("audit", "b", "--json", cwd=tmp_path)
    report = json.loads(passed.stdout)
    assert report["passed"] and len(report["errors"]) == 1 + 8 + 4
    assert "differs from this release's" in passed.stderr and "verdicts are true" in passed.stderr
    failed = cli("audit", "b", "--replay", cwd=tmp_path, status=1)
    assert f"x / {name} / 0: it says pass, and here it is wrong_answer" in failed.stderr
    assert not (tmp_path / "ran").exists()
