"""An entry's first message and its repair turns: the task, under its conditions and harness."""

from bench_pipeline.config.entries import Entry
from bench_pipeline.config.placeholders import filled
from bench_pipeline.corpus.problems import Case, Problem
from bench_pipeline.errors import InputError
from bench_pipeline.generation.harnesses import confidence
from bench_pipeline.languages.language import Language
from bench_pipeline.tasks.kind import Kind, Lead
from bench_pipeline.tasks.verdicts import Verdict
from bench_pipeline.tasks.wording import edit_request, fenced

# Part of a live entry's configuration digest. Raise it whenever the default prompt changes.
PROMPT_VERSION = 1

_LOG_CHARACTERS = 3000
_WHAT_FAILED = {
    "compile_error": "It does not compile",
    "wrong_answer": "It fails an example",
    "timeout": "It runs out of time",
    "resource_limit": "It passes a limit of the sandbox",
}


def first_message(entry: Entry, problem: Problem, kind: Kind) -> Lead:
    if entry.api == "completions":
        return _for_a_base_model(entry, problem, kind)
    task, closing = kind.posed(problem, None if entry.agent else entry.edit_format)
    task = _under_conditions(entry, problem, kind.language, task)
    return Lead(_asking_confidence(entry, [task, *closing]))


def _for_a_base_model(entry: Entry, problem: Problem, kind: Kind) -> Lead:
    if not (lead := kind.to_continue(problem)):
        fault = f"a base model only continues source code, so it cannot answer {problem.id}"
        raise InputError(f"entry {entry.id!r}: {fault}. Leave its suite out of `suites`.")
    text = _under_conditions(entry, problem, kind.language, lead.text)
    return Lead(text, () if entry.stop else lead.stops)


def feedback_on(verdict: Verdict) -> str:
    """The verdict must be of the visible examples alone."""
    said = f"{_WHAT_FAILED.get(verdict.outcome, 'It fails when it runs')}: {verdict.detail}"
    if (log := verdict.log.strip()) and log not in said:
        half = _LOG_CHARACTERS // 2
        log = log if len(log) <= _LOG_CHARACTERS else f"{log[:half]}\n[...]\n{log[-half:]}"
        said += f"\n\nOutput:\n{fenced(log)}"
    return said


def repair_message(entry: Entry, feedback: str, code: str | None, kind: Kind) -> str:
    language = kind.language
    if not kind.is_one_file:
        request = "None of it was applied. Reply with all of the edits again."
    elif code is None or entry.edit_format == "whole":
        request = (
            f"Reply with the whole corrected code in one ```{language.fence_labels[0]} code block."
        )
    else:
        request = edit_request(entry.edit_format, code, language)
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
        return f"Input:\n{fenced(case.args[0])}\nOutput:\n{fenced(case.expected)}"
    return language.example(problem, case)


def _asking_confidence(entry: Entry, parts: list[str]) -> str:
    return "\n\n".join([*parts, confidence.REQUEST] if entry.confidence == "stated" else parts)
