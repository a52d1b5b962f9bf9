"""From a night's public bundle and findings to a report's folder."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path
from typing import NamedTuple

from bench_pipeline.authoring.outgoing import HeldOutSearch
from bench_pipeline.bundles.bundle import Bundle
from bench_pipeline.errors import abbreviated
from bench_pipeline.files.writing import as_json
from bench_pipeline.findings.worthiness import (
    PUBLISH,
    Check,
    Decision,
    Facts,
    decide,
    joined,
)
from bench_pipeline.manuscript import arxiv, slots
from bench_pipeline.manuscript import folder as names
from bench_pipeline.manuscript.bibliography import Bibliography
from bench_pipeline.manuscript.checklist import checklist
from bench_pipeline.manuscript.citations import citation, identifiers
from bench_pipeline.manuscript.document import Document, Reference
from bench_pipeline.manuscript.folder import ReportFolder
from bench_pipeline.manuscript.latex import as_latex
from bench_pipeline.manuscript.lookup import Answer, look_up
from bench_pipeline.manuscript.manuscript import manuscript
from bench_pipeline.manuscript.markdown import as_markdown
from bench_pipeline.manuscript.news import quarters_news
from bench_pipeline.manuscript.source import Source
from bench_pipeline.manuscript.tex_text import unprintable
from bench_pipeline.project import Project
from bench_pipeline.tables.findings import FindingRow

SCHEMA_VERSION = 1
_BIBLIOGRAPHY = "references.bib"


class WrittenReport(NamedTuple):
    folder: Path
    day: date
    decision: Decision
    # report.json, without the digests of the folder's files.
    record: dict[str, object]
    warnings: list[str]


def write_report(
    project: Project,
    bundle: Bundle,
    findings: Sequence[FindingRow],
    folder: ReportFolder,
    is_online: bool,
    search: HeldOutSearch,
) -> WrittenReport:
    """`findings` are oldest first."""
    config, cited = project.config, _cited(project, folder.written)
    references = [each for each in cited.values() if each]
    source = Source(bundle)
    answers = _answers(references, folder.earlier.lookups if folder.earlier else {}, is_online)
    citations = [citation(key, reference, answers) for key, reference in cited.items()]
    news = quarters_news(findings, source.board, source.day)
    document = manuscript(source, config, folder.written, references, news)
    files = _rendered(document, bundle)
    rules = arxiv.package_checks(files[names.PACKAGE])
    own = [*_own_checks(folder.written, rules)]
    claims = [*map(source.claim, source.suites)]
    decision = decide(Facts(str(source.day), source.proof, claims, citations, own), config)
    if decision.decision == PUBLISH:
        document.is_draft = False
        files = _rendered(document, bundle)
    form = arxiv.form_fields(document)
    rules += arxiv.form_checks(form)
    notes = [*_notes(folder, bundle, files[names.LATEX].decode())]
    files[names.CHECKLIST] = checklist(decision, rules, form, notes, config).encode()
    record = {
        "schema_version": SCHEMA_VERSION,
        "run_date": str(source.day),
        "bundle_digest": bundle.digest,
        "settings_digest": names.settings_digest(config, str(source.day)),
        "is_draft_bundle": bundle.manifest.is_draft,
        **decision.payload(),
        "citations": [each._asdict() for each in citations],
        "lookups": {name: each.titles for name, each in answers.items() if not each.fault},
        "arxiv": form | {"broken_rules": [each.name for each in rules if each.reason]},
    }
    # The manuscript first, since that is where a person can mend it.
    outgoing = {names.MARKDOWN: files[names.MARKDOWN], names.RECORD: as_json(record).encode()}
    search.require_clean((outgoing | files).items())
    kept = [
        f"you had edited generated text, which has been replaced. Your version is kept as {path}."
        for path in folder.write(files, record)
    ]
    return WrittenReport(folder.path, source.day, decision, record, [*notes, *kept])


def _cited(project: Project, written: Mapping[str, str]) -> dict[str, Reference | None]:
    """In the order of first mention."""
    path, usual = project.config.report.bibliography, project.root / _BIBLIOGRAPHY
    bibliography = Bibliography(path or (usual if usual.exists() else None))
    keys: dict[str, str] = {}
    for text in written.values():
        for key in slots.cited(text, bibliography.keys):
            keys.setdefault(key.lower(), key)
    return {key: bibliography.reference(key) for key in keys.values()}


def _answers(
    references: Sequence[Reference], earlier: Mapping[str, list[str]], is_online: bool
) -> dict[str, Answer]:
    """What a service once said is kept, and an outage does not take it back."""
    wanted = sorted({name for each in references for name in identifiers(each)})
    answers = {name: Answer(earlier[name]) for name in wanted if name in earlier}
    for name, answer in look_up(wanted).items() if is_online and wanted else ():
        if not answer.fault or name not in answers:
            answers[name] = answer
    return dict(sorted(answers.items()))


def _rendered(document: Document, bundle: Bundle) -> dict[str, bytes]:
    source = {names.LATEX: as_latex(document).encode()}
    source |= {each.path("pdf"): each.drawing.pdf for each in document.figures}
    data = {arxiv.ANCILLARY + name: each for name, each in bundle.files.items()}
    return (
        source
        | {each.path("svg"): each.drawing.svg for each in document.figures}
        | {names.PACKAGE: arxiv.packed(source | data)}
        | {names.MARKDOWN: as_markdown(document).encode()}
    )


def _own_checks(written: Mapping[str, str], rules: Sequence[Check]) -> Iterator[Check]:
    empty = [name for name in slots.PROMPTS if not slots.is_written(written.get(name, ""))]
    fix = f"write the {' and the '.join(empty)} in {names.MARKDOWN}"
    yield Check("written", fix if empty else None)
    yield Check("packaged", joined([f"{r.name}: {r.reason}" for r in rules if r.reason]))


def _notes(folder: ReportFolder, bundle: Bundle, latex: str) -> Iterator[str]:
    texts = [*filter(slots.is_written, folder.written.values())]
    if texts and folder.earlier and folder.earlier.bundle_digest not in (None, bundle.digest):
        yield "The evidence has changed. Check the introduction and the discussion against it."
    if any(node.type == "image" for text in texts for node in slots.parsed(text, ()).walk()):
        yield "The LaTeX has only the description of an image that you added, not the image."
    if lacking := unprintable(latex):
        yield (
            f"pdflatex has no font for {abbreviated(lacking)}, so the PDF shows their code points."
        )
