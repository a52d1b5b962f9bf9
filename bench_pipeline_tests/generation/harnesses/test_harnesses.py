"""Repair turns, edit formats, conditions and stated confidence."""

import pytest

from bench_pipeline.errors import InputError
from bench_pipeline.generation.harnesses import confidence
from bench_pipeline.generation.harnesses.docstring_examples import docstring_examples
from bench_pipeline.generation.identity import config_digest
from bench_pipeline.project import Project
from bench_pipeline_tests.generation import wire
from bench_pipeline_tests.generation.nights import (
    entry,
    generate,
    in_turn,
    native_project,
    notices,
    rows,
)
from bench_pipeline_tests.support.projects import BAD, GOOD, live, make_project, run_stages, task
from bench_pipeline_tests.support.servers import completion

EDITS = {
    "whole": f"```python\n{GOOD}```",
    "search-replace": "<<<<<<< SEARCH\n    return n\n=======\n    return 3 * n\n>>>>>>> REPLACE",
    "unified-diff": "```diff\n@@ -1,2 +1,2 @@\n def triple(n):\n-    return n\n+    return 3 * n\n```",
}


def saying(*texts):
    return in_turn(*map(completion, texts))


def test_repair_is_told_of_the_compiler_and_the_examples_and_nothing_hidden(tmp_path, server):
    fits_the_example = "def triple(n):\n    return n + 4\n"
    server.reply = saying(
        "```python\ndef triple(n):\n    return (n\n```", BAD, fits_the_example, GOOD
    )
    score = run_stages(
        native_project(tmp_path, live("x", server, harness="repair", repair_turns=5))
    )["x"]
    _, compiler, example = server.prompts
    assert "does not compile" in compiler and "never closed" in compiler
    assert "triple(2) returned 2, expected 6" in example
    assert [each["role"] for each in server.requests[2]["messages"]] == [
        "user",
        "assistant",
    ] * 2 + ["user"]
    assert not any(marker in str(server.requests) for marker in ("71717", "215151", "MARKED"))
    # The hidden case fails, and that earns no further turn.
    assert (score["harness"], score["n_passed"], score["output_tokens"]) == ("repair", 0, 30)
    assert [row.turn for row in rows(tmp_path, "ledger")] == [0, 1, 2]


def test_direct_and_repair_share_a_first_reply_and_differ_on_the_board(tmp_path, server):
    server.reply = saying(BAD, GOOD)
    entries = live("x", server), live("y", server, harness="repair").replace("m-y", "m-x")
    scores = run_stages(native_project(tmp_path, *entries))
    assert [scores[name]["n_passed"] for name in "xy"] == [0, 1] and len(server.requests) == 2
    assert scores["x"]["config_digest"] != scores["y"]["config_digest"]

    (tmp_path / "suite/triple/cases.jsonl").write_text('{"args": [5], "expected": 15}\n')
    assert run_stages(tmp_path)["y"]["n_passed"] == 1 and len(server.requests) == 2


def test_a_repair_that_is_interrupted_goes_on_from_its_last_turn(tmp_path, server):
    server.reply = in_turn(
        completion(BAD), wire.openai_error(429, "insufficient_quota"), completion(GOOD)
    )
    native_project(tmp_path, live("x", server, harness="repair"))
    assert run_stages(tmp_path)["x"]["status"] == "missing"
    assert run_stages(tmp_path)["x"]["n_passed"] == 1
    assert [len(each["messages"]) for each in server.requests] == [1, 3, 3]


@pytest.mark.parametrize(
    "second",
    [
        completion("Sorry."),
        wire.openai_error(400, "invalid_request_error", "context_length_exceeded"),
    ],
)
def test_a_repair_turn_that_gives_nothing_leaves_the_earlier_program(tmp_path, server, second):
    server.reply = in_turn(completion(BAD), second)
    run_stages(native_project(tmp_path, live("x", server, harness="repair")))
    assert [row.outcome for row in rows(tmp_path, "verdicts")] == ["wrong_answer"]


@pytest.mark.parametrize(
    ("examples", "n_turns"),
    [(">>> triple(1)\n    4\n    >>> triple(2)\n    6", 2), (">>> triple(1)\n    4", 1), ("", 1)],
)
def test_docstring_examples_count_only_where_the_reference_passes_them(
    tmp_path, server, examples, n_turns
):
    server.reply = saying(BAD, GOOD)
    problem = task("a", prompt=f'def triple(n):\n    """Three times n.\n    {examples}\n    """\n')
    answer = generate(make_project(tmp_path, [problem], live("x", server, harness="repair"))).rows[
        0
    ]
    assert answer.n_turns == n_turns
    assert n_turns == 1 or "triple(2) == 6" in server.prompts[1]
    assert "12" not in str(server.requests)


@pytest.mark.parametrize(
    ("text", "assertion"),
    [
        (">>> f([1, 2], 'a')\n    (1, 'b')\n", "f([1, 2], 'a') == (1, 'b')"),
        ("f(3) ==> 2", "f(3) == 2"),
        ("f('a)') # => 'Yes'", "f('a)') == 'Yes'"),
        ("f({'a': 1}) should return True.", "f({'a': 1}) == True"),
        ("f(1) ➞ [1, 2]  # because", "f(1) == [1, 2]"),
        ("f(1) = 2.5", "abs(f(1) - 2.5) < 1e-6"),
        ("def f(n):\n    f(n) = 2, and f(__import__('os')) = 1, and f(3) is odd", None),
    ],
)
def test_examples_are_read_however_a_docstring_writes_them(text, assertion):
    assert docstring_examples(text, "f") == ([f"assert {assertion}"] if assertion else [])


@pytest.mark.parametrize("form", EDITS)
@pytest.mark.parametrize("starter", [BAD, None])
def test_each_edit_format_works_on_starter_code_and_on_a_repair_turn(
    tmp_path, server, form, starter
):
    server.reply = saying(EDITS[form]) if starter else saying(BAD, EDITS[form])
    settings = {"edit_format": form, "harness": "direct" if starter else "repair"}
    assert (
        run_stages(native_project(tmp_path, live("x", server, **settings), starter=starter))["x"][
            "n_passed"
        ]
        == 1
    )
    assert BAD in str(server.requests[-1]["messages"]).replace("\\n", "\n")
    assert ("SEARCH" in server.prompts[-1]) == (form == "search-replace")
    assert f"({form}): 1 of 1" in notices(tmp_path)["edit_apply_rate"]


def test_an_edit_that_does_not_apply_is_the_models_failure_and_lowers_the_rate(tmp_path, server):
    misquoted = EDITS["search-replace"].replace("return n", "return m")
    server.reply = lambda request: completion(
        EDITS["search-replace"] if request["messages"][1:] else misquoted
    )
    entries = (
        live("x", server, edit_format="search-replace"),
        live("y", server, edit_format="search-replace", harness="repair"),
    )
    run_stages(native_project(tmp_path, *entries, starter=BAD))
    direct, repaired = rows(tmp_path, "verdicts")
    assert direct.detail.startswith("edit failed") and repaired.passed
    assert sum("are not in the file" in prompt for prompt in server.prompts) == 1
    assert [(row.n_edits, row.n_edits_applied) for row in rows(tmp_path, "generations")] == [
        (1, 0),
        (2, 1),
    ]


def test_conditions_are_pinned_by_content_and_compared_in_pairs(tmp_path, server):
    server.reply = lambda request: completion(GOOD if "RULE" in str(request) else BAD)
    (tmp_path / "grammar.md").write_text("RULE: {{task}} is $5\n")
    (tmp_path / "prompt.md").write_text(
        "{{ context }}\nIn {{language}}: {{statement}}\n{{examples}}\n"
    )
    with_docs = live("y", server, context=["grammar.md"], prompt_template="prompt.md").replace(
        "m-y", "m-x"
    )
    scores = run_stages(native_project(tmp_path, live("x", server), with_docs))
    filled = "RULE: {{task}} is $5\nIn Python: Return three times n.\ntriple(2) == 6"
    assert filled in server.prompts
    assert abs(rows(tmp_path, "comparisons")[0].delta) == 1

    (tmp_path / "grammar.md").write_bytes(b"\xef\xbb\xbfRULE: {{task}} is $5\r\n\r\n")
    assert config_digest(Project.load(tmp_path).entry("y")) == scores["y"]["config_digest"]
    (tmp_path / "grammar.md").write_text("Another RULE")
    assert run_stages(tmp_path)["y"]["config_digest"] != scores["y"]["config_digest"]
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("template", "message"),
    [
        ("{{context}}\n{{tsak}}", r"line 2: there is no placeholder {{tsak}}. Did you mean 'task'"),
        ("{{context}}", "leaves the problem out"),
        ("{{task}}", "leaves the entry's `context` out"),
        ("\n", "it is empty"),
    ],
)
def test_a_template_that_would_lose_something_is_refused(tmp_path, server, template, message):
    (tmp_path / "prompt.md").write_text(template)
    (tmp_path / "docs.md").write_text("Docs.")
    with pytest.raises(InputError, match=message):
        generate(
            native_project(
                tmp_path, live("x", server, prompt_template="prompt.md", context=["docs.md"])
            )
        )


def test_a_stated_confidence_is_asked_for_and_belongs_to_the_final_answer(tmp_path, server):
    server.reply = saying(f"{BAD}Confidence: 99%", f"{GOOD}\nConfidence: 70%")
    score = run_stages(
        native_project(tmp_path, live("x", server, harness="repair", confidence="stated"))
    )["x"]
    assert all("Confidence: N%" in prompt for prompt in server.prompts)
    assert (score["n_passed"], rows(tmp_path, "generations")[0].confidence) == (1, 0.7)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("**Confidence:** 85 %", 0.85),
        ("Done. confidence: 0.9.", 0.9),
        ("Confidence: 1%", 0.01),
        ("Confidence: 95", 0.95),
        ("Confidence: 8/10", 0.8),
        ("Confidence: 10%\nOn reflection:\nConfidence: 100%", 1),
        ("<think>\nConfidence: 10%\n</think>\ncode", None),
        ("Confidence: 1", None),
        ("Confidence: 150%", None),
        ("Confidence: high", None),
    ],
)
def test_a_stated_confidence_is_read_or_left_unknown(text, value):
    assert confidence.stated(text) == value


AGENT = {"command": ["true"]}
SERVER = {"provider": "ollama"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"provider": "antropic"}, "Did you mean 'anthropic'"),
        (SERVER | {"repair_turns": 2}, 'need harness = "repair"'),
        (SERVER | {"edit_format": "diff"}, "no edit format 'diff'"),
        (SERVER | {"extra_body": {"n": 8}}, "'n' is set by the entry's own keys"),
        (SERVER | {"suites": ["tinny"]}, "Did you mean 'tiny'"),
        (SERVER | {"prices": {"input_usd_per_mtok": 1, "output": 2}}, "unknown key 'output'"),
        (SERVER | {"harness": "command"}, "names no program"),
        ({"answers": {"tiny": "a.jsonl"}, "refresh": "nightly"}, "does nothing for recorded"),
        ({"agent": AGENT, "harness": "repair"}, 'Use harness = "command"'),
        ({"agent": AGENT, "base_url": "http://127.0.0.1:1"}, "an agent that has a `preset`"),
        ({"agent": {"preset": "codecs"}}, "Did you mean 'codex'"),
        ({"agent": {"preset": "aider"}}, "provider of 'm' is unknown"),
        ({"agent": {"preset": "codex", "command": ["-c", "a=b"]}}, "starts with its program"),
        ({"provider": "bedrock"}, "names no region"),
        ({"provider": "azure"}, "names no server"),
        ({"provider": "google", "batch": True}, "only for openai, anthropic"),
        (SERVER | {"api": "completions", "system_prompt": "Be brief."}, "with a base model"),
        (SERVER | {"api": "completions", "harness": "repair"}, "cannot take repair turns"),
        ({"harness": "command", "agent": AGENT, "temperature": 0}, "is not passed to an agent"),
        ({"harness": "command", "agent": {"command": "mini -t x"}}, "as a list"),
        (
            {"harness": "command", "agent": {"command": ["sh", "-c", "ask {{prompt}}"]}},
            "an argument of its own",
        ),
        (
            {"harness": "command", "agent": AGENT | {"network": ["https://host"]}},
            "one host and its port",
        ),
        ({"harness": "command", "agent": AGENT | {"transcript": "aider"}}, "--analytics-log"),
    ],
)
def test_a_mistaken_entry_gets_its_line_and_a_fix(tmp_path, settings, message):
    with pytest.raises(InputError, match=rf"line \d+: .*{message}"):
        Project.load(make_project(tmp_path, "a", entry(**settings)))
