"""Sentences that the prompts of several kinds share."""

import re

from bench_pipeline.languages.language import Language

_HOW_TO_EDIT = {
    "whole": "Reply with the whole of the new {file} in one ```{label} code block.",
    "search-replace": (
        "Reply with one or more edits to {file}, each in this form:\n\n"
        "<<<<<<< SEARCH\nwhole lines, copied exactly, that occur only once in the file\n"
        "=======\nthe lines to put in their place\n>>>>>>> REPLACE"
    ),
    "unified-diff": (
        "Reply with a unified diff of {file} in one ```diff code block, in this form:\n\n"
        "--- a/{file}\n+++ b/{file}\n@@ -1,2 +1,2 @@\n"
        " a line that stays\n-a line to remove\n+a line to add"
    ),
}


def solution_file(language: Language) -> str:
    return f"solution.{language.extension}"


def agent_request(language: Language) -> str:
    return (
        f"Leave your answer in {solution_file(language)}, which is there already. "
        "Change no other file, and fetch nothing from the network."
    )


def edit_request(edit_format: str, code: str, language: Language) -> str:
    file, label = solution_file(language), language.fence_labels[0]
    how = _HOW_TO_EDIT[edit_format].format(file=file, label=label)
    return f"This is {file}:\n{fenced(code, label)}\n\n{how}"


def fenced(text: str, label: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"
