"""The manuscript's outline, and the parts that open and close it."""

from collections.abc import Iterator, Mapping, Sequence

from bench_pipeline.board import figures, remarks
from bench_pipeline.config.file import Config
from bench_pipeline.errors import counted
from bench_pipeline.manuscript.document import Column, Document, Reference, Slot, sentence
from bench_pipeline.manuscript.limitations import write_limitations
from bench_pipeline.manuscript.methods import write_methods
from bench_pipeline.manuscript.results import write_results
from bench_pipeline.manuscript.source import Source

# Under arXiv's limit, with room for the characters that its form must spell out.
_LONGEST_ABSTRACT = 1700


def manuscript(
    source: Source,
    config: Config,
    written: Mapping[str, str],
    references: Sequence[Reference],
    news: Sequence[str],
) -> Document:
    title = config.report.title or f"{source.board.name}: an evaluation of code generation"
    document = Document(
        title, config.publication.authors, str(source.day), _abstract(source), references
    )
    document.heading(1, "Introduction")
    document.blocks.append(Slot("introduction", written.get("introduction", "")))
    write_methods(document, source)
    write_results(document, source)
    if news:
        document.heading(2, "Findings of the quarter")
        document.say(
            "The nightly runs recorded these. Their evidence may span nights that are not in "
            "this report's bundle, so they are listed without figures."
        )
        document.items(news)
    document.heading(1, "Discussion")
    document.blocks.append(Slot("discussion", written.get("discussion", "")))
    write_limitations(document, source)
    _statements(document, source, config)
    return document


def _abstract(source: Source) -> str:
    n_entries = len({row.entry for row in source.board.rows})
    entries = "1 entry" if n_entries == 1 else f"{n_entries:,} entries"
    opening = (
        f"We measure how often the code of {entries} passes tests, on "
        f"{counted(len(source.suites), 'suite')} of programming problems."
    )
    is_registered = source.registration and source.registration.status == "registered"
    closing = (
        f"The run {'follows a signed registration' if is_registered else 'is exploratory'}, and "
        f"its figures {'do not follow' if source.proof.audit_faults else 'can be recomputed'} "
        "from the accompanying data."
    )
    said = [opening]
    for suite in source.suites:
        summary = " ".join(_summary(source, suite))
        if len(" ".join([*said, summary, closing])) <= _LONGEST_ABSTRACT:
            said.append(summary)
    return " ".join([*said, closing])


def _summary(source: Source, suite: str) -> Iterator[str]:
    window, rows = source.whole(suite), source.rows(suite)
    if not (ranked := [row for row in rows if row.rank_low]):
        yield f"On {suite}, no entry is ranked."
        return
    best = ranked[0]
    # An entry that is not ranked may score more, and one that is may score the same.
    is_highest = sum((row.pass_at_1 or 0) >= (best.pass_at_1 or 0) for row in rows) == 1
    yield (
        f"On {suite} ({counted(window.n_problems, 'problem')}), {best.entry} has "
        f"{'the highest pass@1,' if ranked[1:] and is_highest else 'a pass@1 of'} "
        f"{figures.percent(best.pass_at_1)} (95% interval {figures.interval(best)})."
    )
    if ranked[1:]:
        yield remarks.headline(rows)
    if gap := window.detectable_gap:
        yield f"The suite can detect a gap of {gap * 100:.1f} points."


def _statements(document: Document, source: Source, config: Config) -> None:
    publication, manifest = config.publication, source.bundle.manifest
    document.heading(1, "Data availability", is_numbered=False)
    document.say(
        "Every table and figure is drawn from one bundle of evidence, which accompanies the source "
        "of this paper as ancillary files. It has each sample's outcome, and its script "
        "recompute.py checks the digests and recomputes the results. For a held-out problem it has "
        "the id, the date and the outcomes, but no text.",
        "The bundle is a draft." if manifest.is_draft else None,
        "It fails its audit." if source.proof.audit_faults else None,
    )
    facts = [
        ("Bundle", source.bundle.digest),
        ("Signing key", source.registration and source.registration.signing_key),
        ("Head of the log", source.registration and source.registration.log_head),
        ("Made by", manifest.generator),
        ("Licence of the results", publication.license),
        ("Site", publication.url),
        ("Repository", publication.repository),
    ]
    known = {item: value for item, value in facts if value}
    document.table(
        "What identifies the evidence.",
        Column("Item", [*known], "text"),
        Column("Value", [*known.values()], "code"),
    )
    document.heading(1, "Use of AI", is_numbered=False)
    disclosure = (publication.ai_disclosure or "").strip()
    document.say(
        sentence(disclosure) if disclosure else "The authors have yet to say how they used AI.",
        "Outside the introduction and the discussion, the text was filled in from the data by "
        "fixed templates.",
    )
