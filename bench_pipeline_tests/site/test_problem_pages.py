"""The page of a problem: what it shows, what it keeps back, and that models' text stays text."""

import posixpath
import re
import shutil
from datetime import timedelta
from html import unescape

import pytest

from bench_pipeline.authoring.outgoing import WITHHELD
from bench_pipeline.board.answers import SAME_CODE, around_the_code
from bench_pipeline.night.context import Night
from bench_pipeline.night.stages.site import write_site
from bench_pipeline.site import highlighting
from bench_pipeline.site.highlighting import highlighted
from bench_pipeline.site.paths import problem_path
from bench_pipeline.site.prose import excerpt
from bench_pipeline_tests.support.boards import DAY, made_up_project, write_night
from bench_pipeline_tests.support.corpora import CLAMP, native_problem
from bench_pipeline_tests.support.projects import night_of, run_stages, write_jsonl

HOSTILE = (
    '</code></pre><script>alert(1)</script><img src="http://127.0.0.1:9/x" onerror=alert(2)>'
    '<code class="language-python">&lt;b class=k&gt;'
)
STATEMENT = (
    f"Clamp `n` to **ten**, as a*b*c and __min__ do not.\n\n# Notes\n\n{HOSTILE}\n\n"
    "![x](http://127.0.0.1:9/y) [z](javascript:alert(3)) \u202e\n\n```python\nreturn 1\n```"
)
SECRET = (
    "A keeper trims the lamp of the northern reef every third night, and notes in a ledger how "
    "much oil is left before the supply boat comes round the cape again in spring."
)
CONFIG = """
[benchmark]
name = "Test"
start_date = 2026-01-01
[[suite]]
id = "open"
path = "open"
[[suite]]
id = "private"
path = "private"
held_out = 1.0
[[entry]]
id = "main"
model = "m"
answers = { open = "x.jsonl" }
"""
WRONG = f"def clamp(n):\n    # {HOSTILE}\n    raise ValueError({HOSTILE!r})\n"


def readable(path):
    """As a reader sees it, so that tags cannot hide a phrase from a test."""
    text = path.read_text()
    return unescape(re.sub(r"<[^>]*>", "", text) + text)


def files_with(folder, phrase):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return [path.relative_to(folder).as_posix() for path in paths if phrase in readable(path)]


def assert_no_dead_link(folder):
    for path in folder.rglob("*.html"):
        for link, anchor in set(
            re.findall(r'(?:href|src)="(?!data:)([^"#?]*)[^"#]*#?([^"]*)"', path.read_text())
        ):
            target = (path.parent / link if link else path).read_text()
            assert not anchor or "=" in anchor or f'id="{anchor}"' in target, (path, link)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("answers")
    ferry = native_problem(folder / "open", "ferry", ((3, 3), (71717, 10)), STATEMENT)
    (ferry / "reference.py").write_text(f"# the-reference\n{CLAMP}")
    write_jsonl(ferry / "examples.jsonl", [{"args": [44], "expected": 10}])
    quay = "Boats moor along the quay in order of length, and no more than ten may stay there."
    native_problem(folder / "open", "quay", statement=quay)
    native_problem(folder / "private", "lamp", statement=SECRET)
    start, end = SECRET.split(", and ")
    replies = [
        f"Here you are. {HOSTILE}\n\n```python\n{WRONG}```\nDone.",
        *[f"```python\n{CLAMP}```"] * 2,
        f"{start}\n```python\n# and {end}\n{CLAMP}```",
    ]
    answers = [{"task_id": name, "response": e} for name in ("ferry", "quay") for e in replies]
    answers.append({"task_id": "quay", "response": "def clamp(moor_them, moor_them): pass"})
    write_jsonl(folder / "x.jsonl", answers)
    (folder / "bench.toml").write_text(CONFIG)
    run_stages(folder, sandbox="none", until="site")
    return folder


def test_a_page_has_the_statement_and_nothing_hidden_or_held_out(project):
    site = project / "site"
    shown = readable(site / "problems/open/ferry.html")
    for phrase in (
        "Clamp n to ten, as a*b*c and __min__",
        "clamp(44) → 10",
        "Samples 1, 2",
        WITHHELD,
    ):
        assert phrase in shown
    for private in ("the-reference", "71717", "northern reef", "supply boat", str(project)):
        assert files_with(site, private) == []
    assert not [*site.rglob("*lamp*")]
    assert_no_dead_link(site)


def test_models_and_statements_text_stays_text(project, page):
    events = []
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("pageerror", lambda error: events.append(error))
    page.on("console", lambda message: events.append(message.text))  # the policy blocked something
    page.on("request", lambda each: each.url.startswith("file:") or events.append(each.url))
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto((project / "site/problems.html").as_uri())
    with page.expect_navigation():
        page.get_by_text("3/4").first.click()
    page.get_by_text("Whole reply").first.click()
    assert page.url.endswith("problems/open/ferry.html#by-main")
    assert page.locator(".code").first.inner_text() == WRONG.rstrip()
    assert page.locator(".code .k").first.inner_text() == "def"
    assert "ValueError" in page.locator(".why").first.inner_text()
    reply = f"Here you are. {HOSTILE}\n\n```python\n{SAME_CODE}```\nDone."
    assert page.locator(".result .said").first.inner_text() == reply
    statement = page.locator(".statement").inner_text()
    assert HOSTILE in statement and "[z](javascript:alert(3))" in statement
    assert "\u202e" not in statement
    assert page.locator("main :is(img, script), .statement a").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert events == []


def test_a_problem_loses_its_page_as_soon_as_the_corpus_holds_it_out(project, tmp_path):
    own = shutil.copytree(project, tmp_path / "project")
    assert files_with(own / "site", "Boats moor") == ["problems/open/quay.html"]
    assert "leaderboard.json" in files_with(own / "site", "moor_them")
    shutil.move(own / "open/quay", own / "private/quay")
    write_site(night_of(own))
    assert files_with(own / "site", "Boats moor") == files_with(own / "site", "quay.html") == []
    assert files_with(own / "site", "moor_them") == []
    assert_no_dead_link(own / "site")


def test_nothing_is_left_of_a_problem_that_is_held_out_or_removed(tmp_path):
    project = made_up_project(tmp_path, {"a": "", "b": ""}, suites=["tiny", "tiny-rust"])
    marks = {1: {"mark": "was-public"}, 3: {"mark": "was-there"}}
    marks[2] = {"status": "disputed", "is_scored": False}
    write_night(project, {"a": "1 0 1 0", "b": "0 0 1 !"}, problems=marks)
    write_site(Night(project, DAY))
    assert "Detail was-public" in readable(project.site / "problems/tiny/p01.html")
    assert "is disputed" in readable(project.site / "problems/tiny/p02.html")
    assert files_with(project.site / str(DAY), "was-") == []
    assert_no_dead_link(project.site)
    (mine := project.site / "problems/tiny/notes.html").write_text("My own")

    project, day = made_up_project(tmp_path, {"a": ""}), DAY + timedelta(1)
    write_night(project, {"a": "1 0"}, day, {1: {"mark": "was-public", "split": "held_out"}})
    write_site(Night(project, day))
    assert files_with(project.site, "was-") == []
    assert {path.name for path in project.site.glob("problems/**/*")} == {
        *("tiny", "p00.html", mine.name)
    }
    assert_no_dead_link(project.site)


def test_any_id_has_a_safe_path_of_its_own():
    ids = [
        "HumanEval/10",
        "humaneval/10",
        "humaneval-10",
        "../x",
        "x",
        "X",
        "..",
        "",
        "é",
        "a" * 300,
    ]
    paths = [problem_path("s", name) for name in ids]
    assert len({path.casefold() for path in paths}) == len(ids)
    assert {posixpath.dirname(posixpath.normpath(path)) for path in paths} == {"problems/s"}
    assert all(re.fullmatch(r"[\w./-]{1,120}", path, re.ASCII) for path in paths)


@pytest.mark.parametrize(
    ("reply", "rest"),
    [
        ("x = 1", ""),
        ("```python\nimport y\nx = 1\n```", ""),
        ("So:\nimport y\nx = 1\nOK", f"So:\n{SAME_CODE}OK"),
        ("So:\nx = 1", "So:\nx = 1"),
    ],
)
def test_a_reply_does_not_repeat_its_code(reply, rest):
    assert around_the_code(reply, "import y\nx = 1\n") == rest


def test_code_leaves_out_a_long_prompt_and_keeps_its_line_numbers():
    prompt = "a\nb\nc\nd\ne"
    assert excerpt(f"\n\n{prompt}\n\nf\n", prompt) == ("f", 9, True)
    assert excerpt(f"\n{prompt}f\n", prompt) == (f"{prompt}f", 2, False)
    assert excerpt(f"{prompt}\n", prompt) == (prompt, 1, False)
    assert excerpt("a\nf", "a") == ("a\nf", 1, False)


def block(code, language="python"):
    return f'<pre class="code"><code class="language-{language}">{code}</code></pre>'


@pytest.mark.parametrize(
    ("language", "code", "coloured"),
    [
        ("diff", "-a\n+b &lt;i&gt;", "<b class=i>+b &lt;i&gt;</b>"),
        ("lean", "theorem t : True := by\r\n\ttrivial\n\n", "<b class=k>theorem</b>"),
        ("vox", "fn f() {}", ">fn f() {}<"),
    ],
)
def test_colouring_changes_no_character(language, code, coloured):
    page = highlighted(block(code, language))
    assert coloured in page and re.sub(r"</?b\b.*?>", "", page) == block(code, language)


def test_code_is_lexed_once_and_a_page_is_the_same_when_written_again(monkeypatch):
    lexed, lex = [], highlighting._coloured
    monkeypatch.setattr(
        highlighting, "_coloured", lambda *given: lexed.append(given[0]) or lex(*given)
    )
    page = block("x = 1") + block("x = 2") + block("x = 1")
    first = highlighted(page)
    second = highlighted(page, first)
    assert lexed == ["x = 1", "x = 2"] and second == first and first.count("<b class=n>") == 3
    assert "<script" not in highlighted(page, second.replace("<b class=n>", "<script>"))
