"""What a live model is asked. Only the visible part of a problem is read here."""

from bench_pipeline.corpus.problems import Problem
from bench_pipeline.languages.language import Language

# Part of a live entry's configuration digest. Raise it whenever the wording changes.
PROMPT_VERSION = 1


def prompt_for(problem: Problem, language: Language, reply: str | None = None) -> str:
    """`reply` replaces the sentence that says how to reply."""
    fence = f"```{language.fence_labels[0]}"
    opening = f"{fence}\n{language.opening(problem).strip()}\n```"
    reply = reply or f"Reply with the whole function in one {fence} code block."
    if not problem.statement:
        return f"Complete this {language.title} function. {reply}\n\n{opening}"
    parts = [f"Write a {language.title} function. {problem.statement}"]
    if problem.examples:
        examples = (language.example(problem, case) for case in problem.examples)
        parts.append("\n".join(["Examples:", *examples]))
    return "\n\n".join([*parts, f"Use this signature:\n{opening}", reply])
