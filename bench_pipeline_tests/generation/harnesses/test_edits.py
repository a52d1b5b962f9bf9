import difflib

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bench_pipeline.languages.edits import EditError, applied

SOURCE = "lo = 1\n\nhi = 2\nlo = 1\n"


def block(old, new):
    return f"<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE"


@pytest.mark.parametrize("reply_ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("form", "reply"),
    [
        ("search-replace", block("hi = 2\n", "hi = 5\n")),
        ("unified-diff", "@@ -2 +2 @@\n-hi = 2\n+hi = 5"),
    ],
)
def test_a_file_keeps_its_line_endings(form, reply, reply_ending):
    assert (
        applied(form, reply.replace("\n", reply_ending), "lo = 1\r\nhi = 2\r\n")
        == "lo = 1\r\nhi = 5\r\n"
    )


@pytest.mark.parametrize(
    ("form", "reply", "result"),
    [
        (
            "search-replace",
            "Here:\n```python\n" + block("hi = 2  \n", "") + "\n```\nDone.",
            "lo = 1\n\nlo = 1\n",
        ),
        (
            "search-replace",
            block("hi = 2\n", "hi = 3\n") + "\n" + block("hi = 3\n", "hi = 4\n"),
            SOURCE.replace("2", "4"),
        ),
        (
            "search-replace",
            "<think>\n" + block("no\n", "") + "\n</think>\n" + block("", "end\n"),
            SOURCE + "end\n",
        ),
        (
            "unified-diff",
            "```diff\n--- a/s.py\n+++ b/s.py\n@@ -40,9 +40,9 @@\n lo = 1\n\n-hi = 2\n+hi = 4\n\n```\n- a bullet",
            SOURCE.replace("2", "4"),
        ),
        (
            "unified-diff",
            "@@ ... @@\n-hi = 2\n+hi = 4\n\\ No newline at end of file",
            SOURCE.replace("2", "4"),
        ),
        ("unified-diff", "@@ -4 +4 @@\n-lo = 1\n+lo = 0\n", "lo = 1\n\nhi = 2\nlo = 0\n"),
    ],
)
def test_an_edit_as_models_write_it_applies(form, reply, result):
    assert applied(form, reply, SOURCE) == result


@pytest.mark.parametrize(
    ("form", "reply", "reason"),
    [
        ("search-replace", block("lo = 1\n", "lo = 0\n"), "occur 2 times"),
        (
            "search-replace",
            block("hi = 2\n", "hi = 3\n") + "\n" + block("  hi = 3\n", ""),
            "are not in",
        ),
        ("search-replace", "<<<<<<< SEARCH\nhi = 2\n=======\nhi =", "lacks its"),
        ("search-replace", "```python\nhi = 5\n```", "holds no edit"),
        ("unified-diff", "@@ -3 +3 @@\n-hi = 7\n+hi = 5", "are not in"),
        ("unified-diff", "@@ -9 +9 @@\n-lo = 1\n+lo = 5", "occur 2 times"),
        ("unified-diff", "@@ -3 +3 @@\n hi = 2", "holds no edit"),
    ],
)
def test_an_edit_that_is_wrong_or_ambiguous_says_why(form, reply, reason):
    with pytest.raises(EditError, match=reason):
        applied(form, reply, SOURCE)


FILES = st.lists(
    st.sampled_from(["a\n", "b\n", "  c\n", "\n", "-d\n", "+e\n", "@@ f\n"]), max_size=14
)


@given(FILES, FILES, st.integers(0, 3))
def test_any_true_diff_gives_the_file_that_it_was_made_from(old, new, n_context):
    assume(old != new)
    diff = "".join(difflib.unified_diff(old, new, "a/s", "b/s", n=n_context))
    assert applied("unified-diff", diff, "".join(old)) == "".join(new)
