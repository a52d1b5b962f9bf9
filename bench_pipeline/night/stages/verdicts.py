"""The stage that grades an entry's answers."""

from collections import Counter
from collections.abc import Sequence

from bench_pipeline.config.entries import Entry
from bench_pipeline.environments.missing import missing_in_words, missing_modules
from bench_pipeline.errors import BenchError, counted
from bench_pipeline.night import drafting
from bench_pipeline.night.context import Night
from bench_pipeline.night.stage import Check, Summary
from bench_pipeline.registry.answer_marks import variant_row
from bench_pipeline.tables.generation import GENERATIONS, TEXTS
from bench_pipeline.tables.verification import FAILURE_CLASSES, VARIANTS, VERDICTS
from bench_pipeline.verification.controlled_suites import ControlledSuite
from bench_pipeline.verification.entry_verdicts import StoredAnswer, Verdicts, grade_stored
from bench_pipeline.verification.grader import project_grader
from bench_pipeline.verification.taxonomy import catch_all_warning

CHECK = Check(
    "no_infra_errors", "Every answer got a verdict. If not, a second run retries only the rest."
)


def run(night: Night, entry: Entry) -> Summary:
    """Grades an entry's answers in a sandbox. One row is an answer and its outcome."""
    if not night.warehouse.files(GENERATIONS, night.day, entry.id):
        raise BenchError(
            f"{entry.id} has no answers for {night.day}. Materialize generations first."
        )
    if drafting.is_graded(night, entry.id):
        return _summary(
            Verdicts([], night.rows(FAILURE_CLASSES, entry.id), night.rows(VERDICTS, entry.id)), 0
        )
    tables, n_graded = Verdicts([], [], []), 0
    for suite in night.suites.values():
        if not (stored := stored_answers(night, entry, suite)):
            continue
        place = f"{entry.id} on {suite.id}"
        with project_grader(night.project, suite.language, suite.id) as grader:
            if change := suite.grading_change(night.project, grader):
                raise BenchError(f"{change}. Run the whole night again.")
            # Before it is graded, so that no result is ever seen without being counted.
            night.warehouse.add(VARIANTS, [variant_row(entry.model, stored)])
            found, codes = grade_stored(
                grader, suite, stored, night.listener.progress(f"verdicts: {place}")
            )
        night.warehouse.add(TEXTS, codes)
        n_graded += grader.n_graded
        tables.diagnostics.extend(found.diagnostics)
        tables.failure_classes.extend(found.failure_classes)
        tables.verdicts.extend(found.verdicts)
        if warning := catch_all_warning(found.failure_classes, suite.language):
            night.listener.warn(f"{place}: {warning}")
        if missing := missing_modules(row.detail for row in found.verdicts):
            fix = "To provide one, add it to the suite's `packages`."
            night.listener.warn(f"{place}: {missing_in_words(missing)}. {fix}")
    drafting.discard_what_rests_on(night, entry.id)
    night.store(tables, entry.id)
    return _summary(tables, n_graded)


def stored_answers(night: Night, entry: Entry, suite: ControlledSuite) -> Sequence[StoredAnswer]:
    """An entry's generations that answer the night's scored problems as they now are."""
    scored = {problem.digest: problem for problem in suite.scored.values()}
    rows = night.rows(GENERATIONS, entry.id)
    rows = [row for row in rows if row.suite == suite.id and row.problem_digest in scored]
    texts = night.warehouse.find_all(TEXTS, {row.text_digest for row in rows})
    return [
        StoredAnswer.of(row, scored[row.problem_digest], texts[row.text_digest].text, entry.stop)
        for row in rows
    ]


def _summary(tables: Verdicts, n_graded: int) -> Summary:
    outcomes = Counter(row.outcome for row in tables.verdicts)
    lost = [row.detail for row in tables.verdicts if row.passed is None]
    return Summary(
        {
            "outcomes": [{"outcome": each, "answers": n} for each, n in outcomes.most_common()],
            "answers": outcomes.total(),
            "passed": outcomes["pass"],
            "flagged": sum(bool(row.flags) for row in tables.verdicts),
            "compile errors": [row.cells() for row in tables.failure_classes],
            "missing modules": [
                {"module": module, "answers": n}
                for module, n in missing_modules(row.detail for row in tables.verdicts).items()
            ],
            "programs run": n_graded,
        },
        f"{counted(len(lost), 'answer')} not graded: {lost[0]}" if lost else None,
    )
