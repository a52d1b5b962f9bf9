"""`corpus fill` and `corpus harden`: the stored answers, and changes to what is published."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

import pyarrow.compute as pc

from bench_pipeline.authoring.calling import open_caller
from bench_pipeline.authoring.case_files import edit_cases, read_rules, record_of
from bench_pipeline.authoring.filling import Filled
from bench_pipeline.authoring.hardening.oracle import Callers
from bench_pipeline.authoring.hardening.other_references import hold_back_failed_cases
from bench_pipeline.authoring.hardening.proposals import Effort, Hardener, Proposal
from bench_pipeline.authoring.hardening.suspects import Suspect
from bench_pipeline.config.suites import Suite
from bench_pipeline.corpus.formats import native
from bench_pipeline.corpus.problems import Problem
from bench_pipeline.corpus.splits import curation
from bench_pipeline.corpus.splits.history import append_history, read_history
from bench_pipeline.corpus.splits.rolling import home_of, with_corpus_settings
from bench_pipeline.errors import InputError, counted
from bench_pipeline.generation.recorded import read_recording
from bench_pipeline.progress import Listener
from bench_pipeline.project import Project
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.tables.generation import GENERATIONS, TEXTS
from bench_pipeline.tables.verification import VERDICTS
from bench_pipeline.verification.grader import Grader, project_grader
from bench_pipeline.verification.sharing import sandboxes_kept
from bench_pipeline.warehouse.opening import open_warehouse


def propose(
    project: Project,
    suite: Suite,
    ids: Sequence[str],
    answer_files: Sequence[Path],
    effort: Effort,
    listener: Listener,
) -> list[tuple[Problem, Proposal]]:
    is_native, settings = suite.format == "native", project.config.sandbox
    drafts = [name for name in native.drafts(suite.path) if name in ids] if is_native else []
    corpus = project.corpus(suite, drafts)
    problems = corpus.named(ids) if ids else corpus.chosen()
    progress, found = listener.progress("problems"), []
    with (
        sandboxes_kept(),
        project_grader(project, problems[0].language, suite.id) as grader,
        open_caller(grader.language, settings) as own,
        open_caller(
            own.language if own.language.id == "python" else project.languages["python"], settings
        ) as python,
    ):
        answers = defaultdict(list)
        chosen = {each.id: each for each in problems}
        in_files = _in_files(grader, answer_files, chosen, [*corpus.problems], listener)
        for name, answer in (*in_files, *_stored(project, suite, grader, chosen)):
            answers[name].append(answer)
        hardener = Hardener(grader, Callers(own, python), effort)
        for problem in problems:
            rules = read_rules(suite.path / problem.id) if is_native else None
            found.append((problem, hardener.proposal(problem, rules, answers[problem.id])))
            progress(len(found), len(problems))
    if is_native:
        hold_back_failed_cases(project, suite.path, found, listener)
    return found


def _in_files(
    grader: Grader,
    paths: Sequence[Path],
    problems: Mapping[str, Problem],
    every_id: Sequence[str],
    listener: Listener,
) -> Iterator[tuple[str, Suspect]]:
    for path in paths:
        recording = read_recording(path, every_id, extension=grader.language.extension)
        if recording.unknown:
            unknown = counted(len({*recording.unknown}), "problem")
            listener.warn(f"{path} also answers {unknown} that the suite does not have.")
        for each in recording.answers:
            if problem := problems.get(each.problem_id):
                code, model = grader.code_in(problem, each.form, each.text, ()), each.model
                if isinstance(code, str):
                    yield problem.id, _answer(code, model or path.name, each.sample)


def _stored(
    project: Project, suite: Suite, grader: Grader, problems: Mapping[str, Problem]
) -> Iterator[tuple[str, Suspect]]:
    """Whatever passed on any published night, once."""
    warehouse, models = open_warehouse(project), {e.id: e.model for e in project.config.entries}
    keys = ["entry", "problem_id", "text_digest"]
    passed = {}
    for day in warehouse.dates(VERDICTS):
        rows = warehouse.read(
            VERDICTS, day, None, [*keys, "suite", "sample", "code_digest", "passed"]
        )
        wanted = pc.field("passed") & (pc.field("suite") == suite.id)
        for row in rows.filter(wanted).to_pylist():
            if row["problem_id"] in problems:
                passed[tuple(row[key] for key in keys)] = day, row["sample"], row["code_digest"]
    digests = {code or text for (_, _, text), (_, _, code) in passed.items()}
    texts = warehouse.find(TEXTS, digests)
    # Early nights kept the reply, and not the code that was taken from it.
    early = {day for day, _, code in passed.values() if not code}
    forms = {row.text_digest: row.form for row in warehouse.nights(GENERATIONS, sorted(early))}
    for (entry, name, text), (_, sample, code) in sorted(passed.items()):
        if row := texts.get(code or text):
            found = row.text if code else grader.code_in(problems[name], forms[text], row.text, ())
            if isinstance(found, str):
                answer = _answer(found, entry, sample)
                yield name, answer._replace(models=frozenset([models.get(entry) or entry]))


def _answer(code: str, model: str, sample: int) -> Suspect:
    return Suspect(code, f"{model}, sample {sample}", frozenset([model]))


def write_proposals(
    project: Project, suite: Suite, found: Sequence[tuple[Problem, Proposal]], day: date
) -> list[str]:
    """Returns the problems that got an erratum."""
    reasons = {}
    with project.lock("history"):
        published = _published(project, suite)
        try:
            for problem, proposal in found:
                if cases := [record_of(each.case, problem.is_stdio) for each in proposal.cases]:
                    edit_cases(suite.path / problem.id / native.CASES_FILE, {}, cases)
                    reasons[problem.id] = f"`corpus harden` added {counted(len(cases), 'case')}."
        finally:
            noted = _note_errata(project, suite, reasons, published, day)
    return noted


def write_filled(project: Project, suite: Suite, filled: Sequence[Filled], day: date) -> list[str]:
    """Returns the problems that got an erratum."""
    reasons = {}
    with project.lock("history"):
        published = _published(project, suite)
        try:
            for path, cases, is_stdio in filled:
                edit_cases(path, {n: record_of(case, is_stdio) for n, case in cases.items()})
                reasons[path.parent.name] = "`corpus fill` gave values to new cases."
        finally:
            noted = _note_errata(project, suite, reasons, published, day)
    return noted


def _published(project: Project, suite: Suite) -> set[str]:
    """In any language. A frozen split counts, since it may have been published elsewhere."""
    warehouse = open_warehouse(project)
    views = {each.id for each in project.config.suites if home_of(each) == home_of(suite)}
    rows = warehouse.read(PROBLEMS, columns=["suite", "problem_id"])
    pairs = rows.group_by(["suite", "problem_id"]).aggregate([]).to_pylist()
    history = with_corpus_settings(suite, project.config.suites, project.root).history
    frozen = {each.problem for each in read_history(history) if each.fingerprint} if history else ()
    return {each["problem_id"] for each in pairs if each["suite"] in views}.union(frozen)


def _note_errata(
    project: Project, suite: Suite, reasons: Mapping[str, str], published: set[str], day: date
) -> list[str]:
    if not (names := [name for name in reasons if name in published]):
        return []
    try:
        corpus = project.corpus(suite, [e for e in native.drafts(suite.path) if e in names])
    except InputError as error:
        fix = f"Fix that, then run `corpus erratum ID --reason TEXT` for {', '.join(names)}."
        raise InputError(
            f"the cases were written, but no erratum could be recorded. {error} {fix}"
        ) from None
    # A correction would end a dispute, which is for a person to do.
    names = [name for name in names if not corpus.problems[name].is_disputed]
    events = [
        e for name in names for e in curation.erratum(corpus, name, reasons[name], False, day)
    ]
    append_history(corpus.history, events)
    return names
