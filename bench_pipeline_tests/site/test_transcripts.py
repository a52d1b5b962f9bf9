"""Transcripts on the site: read in each program's format, and with nothing private in them."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench_pipeline.board.transcripts import MOST_STEPS, Step, cut, steps_of
from bench_pipeline.digests import text_digest
from bench_pipeline.generation.work import text_row
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.tables.generation import REPLIES, TEXTS
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.site.test_problem_pages import (
    HOSTILE,
    SECRET,
    assert_no_dead_link,
    files_with,
    readable,
)
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.projects import row_of


def lines(*events):
    return "\n".join(map(json.dumps, events))


def claude_code(*calls):
    events = [{"type": "system", "subtype": "init", "cwd": "set-up"}]
    for number, (command, output) in enumerate(calls):
        call = {"type": "tool_use", "id": number, "name": "Bash", "input": {"command": command}}
        result = {"type": "tool_result", "tool_use_id": number, "content": output, "is_error": True}
        events += [
            {
                "type": "assistant",
                "message": {"content": [{"type": "text", "text": "Look."}, call]},
            },
            {"type": "user", "message": {"content": [result]}},
        ]
    return lines(*events, {"type": "result", "result": "Look."})


COMMAND = {"id": "1", "type": "command_execution", "command": "/bin/bash -lc 'ls'"}
CODEX = lines(
    {"type": "thread.started"},
    {"type": "item.completed", "item": {"id": "0", "type": "agent_message", "text": "Look."}},
    {"type": "item.started", "item": COMMAND},
    {"type": "item.completed", "item": COMMAND | {"aggregated_output": "a.py", "exit_code": 1}},
)
MESSAGES = [
    {"role": "system", "content": "set-up"},
    {"role": "assistant", "content": "Look.", "extra": {"actions": [{"command": "ls"}]}},
    {"role": "tool", "content": "<output>", "extra": {"raw_output": "a.py", "returncode": 1}},
]
MINI = "{\nprinted\n" + json.dumps({"info": {"config": "set-up"}, "messages": MESSAGES}, indent=2)


@pytest.mark.parametrize(
    ("text", "tool"),
    [(claude_code(("ls", "\x1b[1ma.py")), "Bash"), (CODEX, "Shell"), (MINI, "Shell")],
    ids=["claude-code", "codex", "mini-swe-agent"],
)
def test_each_format_gives_the_turns_and_none_of_the_set_up(text, tool):
    assert steps_of(text) == [Step("message", "Look."), Step("call", "ls", tool, "a.py", True)]


def test_other_output_is_shown_as_printed_without_aiders_analytics():
    text = 'Applied edit\n{"type": 1}\n' + lines({"event": "exit", "properties": {}, "user_id": 1})
    assert steps_of(text) == [Step("printed", 'Applied edit\n{"type": 1}')]


WORDS = "type message content item messages role extra actions assistant user text tool_use input "
WORDS += "tool_result item.completed file_change changes mcp_tool_call result id name"
WORD = st.sampled_from(WORDS.split())
JSON = st.recursive(
    st.none() | st.integers() | WORD,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(WORD, inner, max_size=4),
    max_leaves=12,
)


@given(JSON, WORD)
def test_a_report_of_any_shape_can_be_read(value, kind):
    for event in ({"type": kind, "item": value, "message": value}, {"messages": [value]}, value):
        assert all(isinstance(step.text + step.output, str) for step in steps_of(lines(event)))


def test_a_cut_parts_no_key_from_its_name():
    text = "start\n" + "x " * 30 + "token = abcdefghijkl\nend"
    for most in range(16, len(text)):
        shown = cut(text, most)
        assert "characters left out" in shown and shown.startswith("start") and "end" in shown
        assert "jkl" not in shown or "token = abc" in shown


def site_with(folder, agent, transcripts):
    """The last problem is held out."""
    extra = f'# It has no answers file.\nagent = {{ command = ["./agent.sh"], {agent} }}'
    (folder / "agent.sh").write_text("#!/bin/sh\nexport WHO=line-of-its-script\n")
    project = made_up_project(folder, {"bot": extra})
    open_warehouse(project).add(TEXTS, map(text_row, transcripts))
    problems = {n: {"transcript_digest": text_digest(each)} for n, each in enumerate(transcripts)}
    problems[len(transcripts) - 1] |= {"split": "held_out", "mark": SECRET}
    write_night(project, {"bot": "0 " * len(transcripts)}, problems=problems)
    write_site(Night(project, DAY))
    return project.site


def test_a_transcript_is_read_with_nothing_private_in_it(tmp_path, monkeypatch, page):
    monkeypatch.setenv("OTHER_API_KEY", "key-of-the-host")
    (tmp_path / "notes.txt").write_text("line of a mounted file\n")
    private = {
        "key-of-the-host": "key-of-the-host",
        "value-of-a-variable": "value-of-a-variable",
        "run with PIN=4711": "4711",
        "SESSION=of its own": "its own",
        "in /usr/bin:/root/eve/bin": "eve/",
        "   1 line of a mounted file": "mounted file",
        "export WHO=line-of-its-script": "line-of-its-script",
        f"{tmp_path}/x": str(tmp_path),
        "/home/ada/.config/x": "ada/",
        r"{\"api_key\": \"in-a-string\"}": "in-a-string",
        "-----BEGIN RSA PRIVATE KEY-----\nMIIEow\n-----END": "MIIEow",
    }
    calls = [
        (HOSTILE, "/tmp/workspace/src/a.py"),
        ("env", "\n".join(private)),
        ("yes", "y\n" * 9000),
    ]
    start, end = SECRET.split(", and ")
    site = site_with(
        tmp_path,
        'env = { PIN = "4711", TEAM = "value-of-a-variable" }, mounts = ["notes.txt"]',
        [
            claude_code(*calls),
            claude_code(("cat x", "padding " * 900 + start), (f"# and {end}", "")),
            claude_code(*[("ls", "a")] * MOST_STEPS),
            "of-the-held-out-problem",
        ],
    )
    for phrase in (*private.values(), "supply boat", "of-the-held-out-problem", "set-up"):
        assert [name for name in files_with(site, phrase) if "transcripts/" in name] == [], phrase
    assert "quotes a held-out problem" in readable(site / "transcripts/tiny/p01/bot.0.html")
    assert f"{MOST_STEPS} steps left out" in readable(site / "transcripts/tiny/p02/bot.0.html")
    assert len([*site.glob("transcripts/*/*/*")]) == 3
    assert_no_dead_link(site)

    page.goto((site / "problems/tiny/p00.html").as_uri())
    with page.expect_navigation():
        page.get_by_text("Read the transcript").press("Enter")
    assert "./src/a.py" not in page.locator("main").inner_text()
    page.get_by_text("Open all").press("Enter")
    shown = page.locator("main").inner_text()
    assert "./src/a.py" in shown and "PIN=[hidden]" in shown and "characters left out" in shown
    assert "<script>alert(1)" in shown and page.locator("main :is(img, script)").count() == 0


def test_an_agent_that_mounts_a_folder_has_no_output_shown(tmp_path):
    (tmp_path / "notes").mkdir()
    transcripts = [claude_code(("cat notes/a", "in the folder")), "in the folder", "held out"]
    site = site_with(tmp_path, 'mounts = ["notes"]', transcripts)
    assert files_with(site, "in the folder") == []
    assert files_with(site, "cat notes/a") == ["transcripts/tiny/p00/bot.0.html"]


def test_what_an_agent_copies_into_its_answer_from_a_mount_or_a_variable_is_hidden(tmp_path):
    (tmp_path / "notes.txt").write_text("line of a mounted file\n")
    agent = 'command = ["true"], env = { TEAM = "value-of-a-variable" }, mounts = ["notes.txt"]'
    project = made_up_project(
        tmp_path, {"bot": f"# It has no answers file.\nagent = {{ {agent} }}"}
    )
    copied = "its own words; line of a mounted file; value-of-a-variable"
    write_night(project, {"bot": "0"}, problems={0: {"mark": copied}})
    write_site(Night(project, DAY))
    shown = readable(project.site / "problems/tiny/p00.html")
    for start_of_the_code_or_detail in ("bot", "Detail"):
        assert f"{start_of_the_code_or_detail} its own words; [hidden]; [hidden]" in shown


def test_repair_turns_are_a_transcript(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    turns = {"First try": None, "Second try": "It fails an example"}
    warehouse = open_warehouse(project)
    warehouse.add(TEXTS, map(text_row, turns))
    warehouse.add(
        REPLIES,
        (
            row_of(REPLIES, request_digest=text, text_digest=text_digest(text), feedback=feedback)
            for text, feedback in turns.items()
        ),
    )
    problems = {0: {"reply_digests": [*turns]}, 1: {"reply_digests": ["First try"]}}
    write_night(project, {"a": "1 1"}, problems=problems)
    write_site(Night(project, DAY))
    (path,) = project.site.glob("transcripts/*/*/*")
    shown = readable(path)
    assert shown.index("First try") < shown.index("It fails an example") < shown.index("Second try")
