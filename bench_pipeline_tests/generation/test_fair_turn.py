"""A sample counts only if the model was reached and had its turn."""

import pytest

from bench_pipeline.config.entries import Entry
from bench_pipeline.errors import BenchError
from bench_pipeline.generation.providers import calls
from bench_pipeline.night import stored_answers
from bench_pipeline_tests.generation import wire
from bench_pipeline_tests.generation.nights import generate, in_turn, rows
from bench_pipeline_tests.support.projects import BAD, GOOD, cli, run_stages, task
from bench_pipeline_tests.support.servers import completion

OWN = "openai-compatible"
NOTHING = [
    (OWN, wire.with_usage(completion(None), 0, 0)),
    (OWN, wire.with_usage(completion(""), 5, 0)),
    (OWN, completion("  ") | {"usage": None}),
    (OWN, completion("def tri", None)),
    ("anthropic", wire.anthropic(None, output_tokens=0)),
    ("anthropic", wire.anthropic("def tri", None)),
    ("google", wire.google("def tri", None)),
    ("google", wire.google("def tri", "OTHER")),
    (OWN, completion("def tri", "interrupted")),
    ("bedrock", wire.bedrock("", outputTokens=0, totalTokens=5)),
]


@pytest.mark.parametrize("is_streamed", [True, False])
@pytest.mark.parametrize(("provider", "reply"), NOTHING)
def test_a_reply_with_no_evidence_is_missing_and_is_asked_again(
    project, server, provider, reply, is_streamed
):
    folder, server.streams = project(provider, reply), is_streamed
    with pytest.raises(BenchError):
        generate(folder)
    server.reply = in_turn(wire.REPLY[provider](GOOD))
    assert [row.finish_reason for row in generate(folder).rows] == ["stop"]


def thinks_for(n_tokens):
    def reply(request):
        cap = request.get("max_tokens") or request["max_completion_tokens"]
        is_cut = cap < n_tokens and "Task b" in str(request)
        return (
            completion(None, "length", cap)
            if is_cut
            else completion(GOOD, tokens=min(cap, n_tokens))
        )

    return reply


@pytest.mark.parametrize(
    ("provider", "model", "effort", "cap"),
    [
        ("openai", "gpt-5", None, 32_000),
        ("openai", "a-model-of-next-year", None, 32_000),
        ("openai", "ft:gpt-4o-mini:acme", None, 4096),
        ("anthropic", "claude-3-5-haiku-latest", None, 4096),
        ("anthropic", "claude-3-7-sonnet-latest", None, 32_000),
        ("google", "gemini-2.0-flash", None, 4096),
        ("openrouter", "deepseek/deepseek-r1", None, 32_000),
        ("ollama", "qwen3:8b", None, 32_000),
        ("ollama", "qwen3:8b", "none", 4096),
        ("ollama", "qwen2.5-coder", None, 4096),
        ("ollama", "my-tune", "low", 32_000),
    ],
)
def test_the_default_cap_suits_the_model(provider, model, effort, cap):
    assert Entry(id="x", provider=provider, model=model, reasoning_effort=effort).token_cap == cap


def test_a_model_that_thinks_passes_by_default(project, server):
    folder = project("openai", model="gpt-5", tasks="ab")
    server.reply = thinks_for(6000)
    score = run_stages(folder)["x"]
    assert (score["pass_at_1"], score["rank_low"]) == (1, 1) and '"max_tokens":32000' in score[
        "config"
    ]


def test_an_entry_that_the_default_cap_cut_is_not_ranked_until_a_cap_is_chosen(project, server):
    def night(**settings):
        folder = project(OWN, tasks="abc", **settings)
        server.reply = thinks_for(6000)
        score = run_stages(folder)["x"]
        return score["n_passed"], score["rank_low"], len(server.requests), score["status_reason"]

    for _ in range(2):
        *figures, reason = night()
        assert figures == [1, None, 2] and "max_tokens = 4096" in reason
    assert night(max_tokens=4096) == (2, 1, 3, None)
    assert night()[1:3] == (1, 3)  # the night is published, with the cap that was then chosen
    assert night(max_tokens=8000) == (3, 1, 6, None)


def test_a_server_that_ignores_the_cap_stops_the_entry_at_one_call(project, server):
    prices = {"input_usd_per_mtok": 0, "output_usd_per_mtok": 100}
    folder = project(
        OWN,
        completion(GOOD, tokens=162),
        tasks="abcdef",
        max_tokens=8,
        prices=prices,
        concurrency=4,
    )
    assert "ignored the cap of 8" in run_stages(folder)["x"]["status_reason"]
    assert [(row.status, row.cost_usd) for row in rows(folder, "ledger")] == [("overran", 0.0162)]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (wire.with_usage(completion(GOOD), 1024, 10), "cut the prompt to 1,024"),
        (
            wire.with_usage(completion("def tri", "length"), 1800, 248),
            "context was full after 248",
        ),
    ],
)
def test_what_a_server_cut_to_fit_its_context_is_not_scored(project, tmp_path, reply, cause):
    (tmp_path / "manual.md").write_text("Write it plainly. " * 500)
    score = run_stages(project(OWN, reply, context=["manual.md"], max_tokens=1000))["x"]
    assert score["status"] == "missing" and cause in score["status_reason"]


def test_a_repair_turn_that_does_not_fit_leaves_the_failure_standing(project):
    error = {
        "code": 400,
        "message": "request (9 tokens) exceeds the available context size (8 tokens)",
    }
    folder = project(OWN, completion("def triple(n:"), (400, {"error": error}), harness="repair")
    score = run_stages(folder)["x"]
    assert (score["status"], score["n_passed"], score["n_samples"]) == ("complete", 0, 1)
    assert [row.status for row in rows(folder, "ledger")] == ["ok", "too_long"]


def test_the_shortest_sample_goes_alone_until_the_entry_has_worked(project, server):
    long = task("a", prompt='def triple(n):\n    """Task a: three times n, at some length."""\n')
    folder = project(
        OWN, wire.openai_error(401, "invalid_api_key"), tasks=[long, *"bcdef"], concurrency=6
    )
    with pytest.raises(BenchError):
        generate(folder)
    assert len(server.requests) == 1 and "Task b" in server.prompts[0]


def discard_unscored(folder, status=0):
    options = ["--entry", "x", "--unscored", "--reason", "An outage."]
    cli("warehouse", "discard", *options, cwd=folder, status=status)


def test_a_stored_answer_with_no_evidence_is_left_out_until_it_is_discarded(
    project, server, monkeypatch
):
    empty = wire.with_usage(completion(None), 0, 0)
    folder = project(OWN, completion(BAD), empty, completion(GOOD), tasks="ab")
    with monkeypatch.context() as credulous:
        for module in (calls, stored_answers):
            credulous.setattr(module, "unfairness", lambda *given: None)
        assert run_stages(folder)["x"]["n_samples"] == 2
    score = run_stages(folder, rows(folder, "generations")[0].run_date.replace(day=4))["x"]
    assert (score["status"], len(server.requests)) == ("partial", 2)
    assert "--unscored" in score["status_reason"]
    discard_unscored(folder)
    score = run_stages(folder, score["run_date"])["x"]
    assert (score["status"], score["n_passed"], len(server.requests)) == ("complete", 1, 3)


@pytest.mark.parametrize("word", ["model_length", "max_tokens"])
def test_a_cut_is_known_by_other_servers_words(project, word):
    assert (
        "default cap" in run_stages(project(OWN, completion("def tri", word)))["x"]["status_reason"]
    )


def test_a_cap_that_leaves_a_prompt_no_room_does_not_end_a_repair(project, server):
    said = "This model's maximum context length is 32768 tokens. However, you requested 33000 tokens (1000 in the messages, 32000 in the completion)."

    def reply(request):
        if len(request["messages"]) == 1:
            return completion("def triple(n:")
        return (400, {"error": {"message": said}}) if "max_tokens" in request else completion(GOOD)

    folder, server.reply = project(OWN, model="qwen3", harness="repair", tasks="ab"), reply
    assert run_stages(folder)["x"]["n_passed"] == 2
    assert [each.get("max_tokens") for each in server.requests] == [32_000, 32_000, None] * 2


def test_a_reply_that_filled_the_context_is_not_drawn_again_off_the_record(project, server):
    loop = wire.with_usage(completion("def tri", "length"), 100, 1948)
    folder = project(OWN, loop, completion(GOOD), tasks="ab")
    assert [run_stages(folder)["x"]["status"] for _ in range(2)] == ["partial"] * 2
    assert len(server.requests) == 2
    discard_unscored(folder)
    assert (run_stages(folder)["x"]["n_passed"], len(server.requests)) == (2, 3)


def test_a_reply_that_the_default_cap_cut_cannot_be_discarded_alone(project):
    run_stages(folder := project(OWN, completion(None, "length", 4096)))
    discard_unscored(folder, status=2)
