"""What a release says of itself, as plain sentences, and the templates that set them."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from urllib.parse import quote

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from bench_pipeline.board import remarks
from bench_pipeline.board.board import having
from bench_pipeline.board.summary import markdown_summary
from bench_pipeline.bundles.audit import LIMITS
from bench_pipeline.bundles.contents import DRAFT
from bench_pipeline.errors import abbreviated, counted
from bench_pipeline.files.writing import markdown_text
from bench_pipeline.manuscript.source import is_grouped, provenances
from bench_pipeline.releases.release import Files, Release, encoded, one_line
from bench_pipeline.scoring.windows import ALL

NOTICE = "NOTICE.txt"
_ALWAYS = (
    "A pass means that an answer passed the problem's tests. It does not show that the code is "
    "right on other inputs, secure or maintainable.",
    "A score belongs to a model, a harness and a configuration together, on these problems on one "
    "night. It says little of other prompts, languages or kinds of work.",
    "Answers are what models wrote, and may do anything. Run them only in a sandbox.",
)


def abstract(release: Release) -> str:
    entries = {row.entry for row in release.board.scores}
    languages = sorted({row.language for row in release.bundle.problems})
    n_held_out = len(release.bundle.problems) - len(release.public_problems)
    return (
        f"{f'{DRAFT} ' * release.is_draft}Results of {release.name}, a benchmark of code "
        f"generation, on {release.day}: {counted(len(release.bundle.observations), 'answer')} by "
        f"{len(entries):,} {'entry' if len(entries) == 1 else 'entries'} to "
        f"{counted(len(release.bundle.problems), 'problem')} in {', '.join(languages)}, "
        f"{n_held_out or 'none'} of them held out. Tests decide every verdict, and no model does."
    )


def methods(release: Release) -> Iterator[str]:
    for suite in release.board.suites:
        (window,) = having(release.board.windows, suite=suite.suite, window_id=ALL)
        yield (
            f"{suite.suite} was graded with {suite.graded_with}. Its 95% intervals are "
            f"{window.interval_method}, over {'groups of ' * is_grouped(window)}problems."
        )
    yield "A rank is an interval, from paired tests of every pair with Holm's correction."
    if (registration := release.board.registration) and registration.status == "registered":
        yield f"The entries and the plan are in a log signed by key {registration.signing_key}."


def limitations(release: Release) -> list[str]:
    found = [f"This is a draft ({blocker})." for blocker in release.blockers]
    for suite in release.board.suites:
        said = filter(None, _suite_limitations(release, suite.suite))
        found += [f"{suite.suite}: {each}" for each in said if each != DRAFT]
    run = [row for row in release.board.scores if row.config]
    if unknown := sorted({row.entry for row in run if not row.training_cutoff}):
        found.append(
            f"The training cutoff of {abbreviated(unknown, 30)} is unknown, so any of the problems "
            "may have been seen in training."
        )
    if recorded := sorted({row.entry for row in having(run, harness="recorded")}):
        found.append(
            f"The answers of {abbreviated(recorded, 30)} were recorded elsewhere. The benchmark "
            "graded them, and cannot vouch for the model or the settings that gave them."
        )
    return [*found, *_ALWAYS, LIMITS]


def _suite_limitations(release: Release, name: str) -> Iterator[str]:
    (window,) = having(release.board.windows, suite=name, window_id=ALL)
    yield from remarks.caveats(release.board, window)
    yield remarks.power(window)
    is_held_out = Counter(row.is_held_out for row in having(release.bundle.problems, suite=name))
    if is_held_out[False]:
        yield (
            f"This release makes {counted(is_held_out[False], 'problem')} public, with tests. "
            "They cannot test a model that is trained afterwards."
        )
    if is_held_out[True]:
        yield (
            f"For {counted(is_held_out[True], 'held-out problem')} it has outcomes but no text, "
            "so nobody else can grade those again."
        )
    controls = having(release.bundle.controls, suite=name, is_scored=True)
    if n_weak := len(having(controls, assurance="same_program")):
        yield (
            f"The tests of {counted(n_weak, 'problem')} run in the same process as the answer, "
            "which gives weaker assurance."
        )


def terms(release: Release) -> Iterator[str]:
    """The results are the publisher's to license. The problems may well not be."""
    if name := release.publication.license:
        yield f"The results, and everything else but the problems, are under {name}."
    else:
        yield "No licence has been stated for the results."
    for suite, given in release.credits.items():
        if not given:
            yield (
                f"The makers and the licence of the problems of {suite} have not been stated, so "
                "this release gives no right to them."
            )
            continue
        source = f" ({given.url})" if given.url else ""
        notice = f" See {NOTICE}." if given.notice else ""
        yield (
            f"The problems of {suite}, with their tests and references, are by {given.credit}"
            f"{source}, and stay under {given.license}. They were converted to this release's "
            f"format. Credit them to their makers.{notice}"
        )
        stated = provenances(having(release.public_problems, suite=suite))
        if sources := [f"{name} ({count:,})" for name, count in stated.most_common()]:
            yield f"The problems of {suite} give their provenance as: {abbreviated(sources)}."
    yield "Answers may also be subject to the terms of the models that wrote them."


def notice_files(release: Release) -> Files:
    notices = [
        f"The problems of {name}, by {given.credit} ({given.license})\n\n{given.notice.strip()}\n"
        for name, given in release.credits.items()
        if given and given.notice
    ]
    return encoded({NOTICE: "\n\n".join(notices)} if notices else {})


def safe_url(url: str) -> str:
    return quote(url, safe=":/%@+~,=")


def rendered(template: str, release: Release, **values: object) -> str:
    """Every value is escaped: for HTML if the template's name says so, and else for Markdown."""
    return (
        _templates(template.endswith(".html"))
        .get_template(template)
        .render(
            values,
            release=release,
            abstract=abstract(release),
            methods=[*methods(release)],
            limitations=limitations(release),
            terms=[*terms(release)],
            results=Markup(markdown_summary(release.board).partition("\n\n")[2].strip()),
        )
    )


def _as_markdown(value: object) -> object:
    return value if isinstance(value, Markup) else markdown_text(one_line(str(value)))


@cache
def _templates(is_html: bool) -> Environment:
    templates = Environment(
        loader=PackageLoader("bench_pipeline.releases"),
        autoescape=is_html,
        finalize=(lambda value: one_line(str(value))) if is_html else _as_markdown,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters["link"] = lambda url: Markup(f"<{safe_url(url)}>")
    return templates
