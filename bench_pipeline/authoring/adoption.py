"""Making a verified answer the reference of a problem that has none in its language."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.corpus.problems import CaseTests, Problem, StdioTests
from bench_pipeline.errors import unwritable
from bench_pipeline.languages.language import Language
from bench_pipeline.verification.controls import run_controls
from bench_pipeline.verification.grader import Grader


class Candidate(NamedTuple):
    """A stored answer that passed."""

    suite: str
    problem_id: str
    entry: str
    model: str | None
    run_date: date
    sample: int
    code: str

    @property
    def origin(self) -> str:
        # A model's name must not end the comment that holds it, or mean anything to a compiler.
        model = re.sub(r"[^\w./:@+ -]", "_", self.model or "unknown")
        return (
            f"Model-written: sample {self.sample} of the entry {self.entry} (model {model}) on the "
            f"suite {self.suite}, {self.run_date}. Adopted because it passed the tests."
        )

    def reference(self, language: Language) -> str:
        """Its origin comes last, since a first line can have a meaning of its own."""
        comment = language.line_comment
        return f"{self.code.rstrip()}\n" + (f"\n{comment} {self.origin}\n" if comment else "")


def reference_path(suite: Path, problem: Problem, language: Language) -> Path:
    return suite / problem.id / f"reference.{language.extension}"


def lacks_reference(suite: Path, problem: Problem, language: Language) -> bool:
    """Even an empty file, or a broken link, is somebody's reference."""
    return (
        isinstance(problem.tests, CaseTests | StdioTests)
        and not os.path.lexists(reference_path(suite, problem, language))
        and not language.unsupported(problem)
    )


def verified(
    grader: Grader, problems: Mapping[str, Problem], candidates: Sequence[Candidate]
) -> Iterator[Candidate]:
    """For each problem, the first that passes its current controls and examples."""
    waiting = [*candidates]
    while waiting:
        first = {each.problem_id: each for each in reversed(waiting)}
        tried = [
            problems[name].with_examples_tested().changed(reference=each.reference(grader.language))
            for name, each in sorted(first.items())
        ]
        held = [name for name, each in run_controls(grader, tried).items() if each.status == "ok"]
        yield from (first[name] for name in held)
        waiting = [e for e in waiting if e.problem_id not in held and e is not first[e.problem_id]]


def write_reference(path: Path, candidate: Candidate, language: Language) -> bool:
    """False if one has appeared meanwhile. It is linked in whole, and a link replaces nothing."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        draft.write_text(candidate.reference(language), encoding="utf-8")
        os.link(draft, path)
        if not language.line_comment:
            path.with_name(f"_{path.name}.txt").write_text(f"{candidate.origin}\n", "utf-8")
    except FileExistsError:
        return False
    except OSError as error:
        raise unwritable(path, error) from None
    finally:
        draft.unlink(missing_ok=True)
    return True
