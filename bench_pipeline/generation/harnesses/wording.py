"""An entry's first message and its repair turns: the task, under its conditions and harness."""

import re

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.placeholders import filled
from bench_pipeline.corpus.problems import Case, Problem
from bench_pipeline.generation.harnesses import confidence
from bench_pipeline.languages.language import Language
from bench_pipeline.verification.verdicts import Verdict

# Part of a live entry's configuration digest. Raise it whenever the default prompt changes.
PROMPT_VERSION = 1

_LOG_CHARACTERS = 3000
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
_WHAT_FAILED = {
    "compile_error": "It does not compile",
    "wrong_answer": "It fails an example",
    "timeout": "It runs out of time",
    "resource_limit": "It passes a limit of the sandbox",
}


def solution_file(language: Language) -> str:
    return f"solution.{language.extension}"


def first_message(entry: Entry, problem: Problem, language: Language) -> str:
    closing = []
    if entry.agent:
        task = language.task_text(problem, "Work in the current folder.")
        closing.append(
            f"Leave your answer in {solution_file(language)}, which is there already. "
            "Change no other file, and fetch nothing from the network."
        )
    elif problem.starter_code is not None:
        task = language.task_text(problem, "Start from the code below.")
        closing.append(_edit_request(entry, problem.starter_code, language))
    else:
        task = language.task_text(problem)
    return _asking_confidence(entry, [_under_conditions(entry, problem, language, task), *closing])


def feedback_on(verdict: Verdict) -> str:
    """The verdict must be of the visible examples alone."""
    said = f"{_WHAT_FAILED.get(verdict.outcome, 'It fails when it runs')}: {verdict.detail}"
    if (log := verdict.log.strip()) and log not in said:
        half = _LOG_CHARACTERS // 2
        log = log if len(log) <= _LOG_CHARACTERS else f"{log[:half]}\n[...]\n{log[-half:]}"
        said += f"\n\nOutput:\n{_fenced(log)}"
    return said


def repair_message(entry: Entry, feedback: str, code: str | None, language: Language) -> str:
    if code is None or entry.edit_format == "whole":
        request = (
            f"Reply with the whole corrected code in one ```{language.fence_labels[0]} code block."
        )
    else:
        request = _edit_request(entry, code, language)
    return _asking_confidence(entry, [feedback, request])


def _under_conditions(entry: Entry, problem: Problem, language: Language, task: str) -> str:
    context = "\n\n".join(entry.conditions.context)
    if not (template := entry.conditions.template):
        return f"{context}\n\n{task}" if context else task
    values = {
        "task": task,
        "context": context,
        "language": language.title,
        "statement": problem.statement or problem.prompt,
        "signature": language.opening(problem).strip(),
        "examples": "\n".join(_example(problem, language, case) for case in problem.examples),
    }
    return filled(template, values)


def _example(problem: Problem, language: Language, case: Case) -> str:
    if problem.is_stdio:
        return f"Input:\n{_fenced(case.args[0])}\nOutput:\n{_fenced(case.expected)}"
    return language.example(problem, case)


def _edit_request(entry: Entry, code: str, language: Language) -> str:
    file, label = solution_file(language), language.fence_labels[0]
    how = _HOW_TO_EDIT[entry.edit_format].format(file=file, label=label)
    return f"This is {file}:\n{_fenced(code, label)}\n\n{how}"


def _asking_confidence(entry: Entry, parts: list[str]) -> str:
    return "\n\n".join([*parts, confidence.REQUEST] if entry.confidence == "stated" else parts)


def _fenced(text: str, label: str = "") -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return f"{fence}{label}\n{text.rstrip()}\n{fence}"
