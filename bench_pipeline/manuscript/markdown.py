"""A document as manuscript.md."""

import re
from urllib.parse import quote

from bench_pipeline.files.writing import markdown_text
from bench_pipeline.manuscript import document as parts
from bench_pipeline.manuscript import slots


def as_markdown(document: parts.Document) -> str:
    authors = [
        ", ".join(
            filter(None, [parts.spoken_name(a), a.affiliation, a.orcid and f"ORCID {a.orcid}"])
        )
        for a in document.authors
    ]
    blocks = [
        f"# {markdown_text(document.title)}",
        *map(_line, authors),
        f"Results of {document.day}",
        f"> **{parts.DRAFT}**" if document.is_draft else "",
        "## Abstract",
        _line(document.abstract),
        *map(_block, document.blocks),
        "## References" if document.references else "",
        "\n".join(_reference(*each) for each in enumerate(document.references, start=1)),
    ]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _line(text: str) -> str:
    """At the start of a line, more characters have a meaning."""
    return re.sub(r"^(\d+(?=[.)]( |$))|(?=[-+=]))", r"\1\\", markdown_text(text))


def _block(block: parts.Block) -> str:
    match block:
        case parts.Heading(level, text, _):
            return f"{'#' * (level + 1)} {markdown_text(text)}"
        case parts.Paragraph(text):
            return _line(text)
        case parts.Items(items):
            return "\n".join(f"- {_line(item)}" for item in items)
        case parts.Table(number, caption, columns):
            rule = "".join("--:|" if each.kind == "number" else "---|" for each in columns)
            head, *body = (
                f"| {' | '.join(map(markdown_text, row))} |"
                for row in ([each.title for each in columns], *block.cells)
            )
            title = f"**Table {number}.** {markdown_text(caption)}\n"
            return "\n".join([title, head, f"|{rule}", *body])
        case parts.Figure(number, caption, _):
            image = f"![Figure {number}]({block.path('svg')})"
            return f"{image}\n\n**Figure {number}.** {markdown_text(caption)}"
        case parts.Slot(name, text):
            return slots.marked(name, text)


def _reference(number: int, reference: parts.Reference) -> str:
    links = "".join(
        f" [{markdown_text(label)}]({quote(url, safe=':/?=&#%')})" for label, url in reference.links
    )
    key = markdown_text(f"[@{reference.key}]")
    return f"{number}. {key} {markdown_text(reference.text)}{links}"
