import pytest

from bench_pipeline.redactor import Redactor
from bench_pipeline_tests.support.boards import made_up_project


@pytest.mark.parametrize(
    ("setting", "shown"),
    [
        ({"max_tokens": 9, "stop": ["</s>", "/*", "\n//"], "model": "org/name-7b"}, None),
        ({"base_url": "https://example.org/api/v1"}, None),
        (
            ["run", "--api-key", "abc", "--seed", "1"],
            ["run", "--api-key", "[hidden]", "--seed", "1"],
        ),
        (
            "TOKEN=abc run --password def ~/bin/agent",
            "TOKEN=[hidden] run --password [hidden] [hidden]/agent",
        ),
        ({"headers": {"X-Team": "abc"}}, {"headers": {"X-Team": "[hidden]"}}),
        ("sorted(a, key=lambda x: x), max(a, key=len), token = self.peek(), key == b", None),
        ("def f(key: str, token=None):\n    if not key:\n        return cache[key]", None),
        (
            'password: str = "abc"; token := "def"; key="lambda"; secret=None1; key==ghi',
            'password: str = "[hidden]"; token := "[hidden]"; key="[hidden]"; secret=[hidden] key=[hidden]',
        ),
        ("/Users/Ada L/models/x.gguf", "[hidden]/x.gguf"),
        ("--home=/home/ada and from-the-environment", "--home=[hidden] and [hidden]"),
    ],
)
def test_keys_and_paths_are_hidden_and_the_rest_is_exact(tmp_path, monkeypatch, setting, shown):
    monkeypatch.setenv("SOME_API_KEY", "from-the-environment")
    assert Redactor(made_up_project(tmp_path, {"a": ""})).setting(setting) == (shown or setting)
