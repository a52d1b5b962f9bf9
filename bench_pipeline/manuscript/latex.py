"""A document as manuscript.tex, for pdflatex with no shell escape and no BibTeX run."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from markdown_it.tree import SyntaxTreeNode

from bench_pipeline.manuscript import document as parts
from bench_pipeline.manuscript import slots
from bench_pipeline.manuscript.tex_text import declarations, tex

_SECTIONS = ("section", "subsection", "subsubsection")
# In points: the text's width, a small letter's, and the space between two columns.
_WIDTH, _LETTER, _GUTTER = 440, 4.9, 8
_LINE, _MOST_UNBROKEN_LINES = 13, 14
_STYLES = {"em": r"\emph", "strong": r"\textbf"}
_LISTS = {"bullet_list": "itemize", "ordered_list": "enumerate", "blockquote": "quote"}
# LaTeX refuses to nest lists more deeply.
_DEEPEST_LIST = 4


def as_latex(document: parts.Document) -> str:
    numbers = {each.key.lower(): n for n, each in enumerate(document.references, start=1)}
    following = [*document.blocks[1:], None]
    blocks = [
        *_front(document),
        *(_block(*pair, numbers) for pair in zip(document.blocks, following, strict=True)),
        _references(document.references),
    ]
    body = "\n\n".join(filter(None, blocks))
    preamble = Path(__file__).with_name("preamble.tex").read_text("utf-8")
    return (
        f"{preamble}{declarations(body)}\\hypersetup{{pdftitle={{{_bookmark(document.title)}}}}}\n"
        f"\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"
    )


def _bookmark(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9 .,:()@-]", "", unicodedata.normalize("NFKD", text))


def _front(document: parts.Document) -> Iterator[str]:
    yield rf"{{\LARGE\bpheading {tex(document.title)}\par}}\medskip"
    lines = []
    for author in document.authors:
        notes = [tex(author.affiliation or "")]
        if author.orcid:
            notes.append(_link(f"https://orcid.org/{author.orcid}", f"ORCID {author.orcid}"))
        said = r"\quad ".join(filter(None, notes))
        lines.append(rf"{{\large {tex(parts.spoken_name(author))}}}\quad{{\small {said}}}")
    lines.append(rf"\textcolor{{soft}}{{Results of {document.day}}}")
    yield "{\\raggedright " + "\\\\[2pt]\n".join(lines) + "\\par}"
    if document.is_draft:
        yield rf"\bpnote{{{tex(parts.DRAFT)}}}"
    rule = r"\textcolor{accent}{\rule{\linewidth}{0.6pt}}"
    yield f"{rule}\n\n\\textsf{{\\textbf{{Abstract.}}}} {tex(document.abstract)}\\\\\n{rule}"


def _block(block: parts.Block, following: parts.Block | None, numbers: dict[str, int]) -> str:
    match block:
        case parts.Heading(level, text, is_numbered):
            title = rf"\texorpdfstring{{{tex(text)}}}{{{_bookmark(text)}}}"
            # A heading must not be left behind by what follows it.
            room = 130 if isinstance(following, parts.Heading) else 70
            command = _SECTIONS[level - 1] + ("" if is_numbered else "*")
            return f"\\bproom{{{room}pt}}\n\\{command}{{{title}}}"
        case parts.Paragraph(text):
            return tex(text)
        case parts.Items(items):
            return _environment("itemize", "\n".join(rf"\item {tex(item)}" for item in items))
        case parts.Table():
            return _captioned(block)
        case parts.Figure(number, caption, _):
            image = rf"\includegraphics[width=\linewidth]{{{block.path('pdf')}}}\par\smallskip"
            return _unbroken(f"{image}\n\\bpcaption{{Figure {number}}}{{{tex(caption)}}}")
        case parts.Slot(name, text):
            if not slots.is_written(text):
                return rf"\bpnote{{{tex(slots.placeholder(name))}}}"
            return _prose(slots.parsed(text, numbers), numbers).strip()


def _environment(name: str, body: str, arguments: str = "") -> str:
    return f"\\begin{{{name}}}{arguments}\n{body}\n\\end{{{name}}}"


def _unbroken(body: str) -> str:
    """Nothing floats, so a table stays with the words about it however many there are."""
    page = _environment("minipage", body, r"{\linewidth}")
    return f"\\smallskip\n{page}\\par\\medskip"


def _captioned(table: parts.Table) -> str:
    kinds = [column.kind for column in table.columns]
    plain = [[column.title for column in table.columns], *table.cells]
    cells = [
        [
            rf"\texttt{{{tex(cell)}}}" if kind == "code" else tex(cell)
            for kind, cell in zip(kinds, row, strict=True)
        ]
        for row in table.cells
    ]
    caption = rf"\bpcaption{{Table {table.number}}}{{{tex(table.caption)}}}"
    return _table(caption, kinds, plain, [[*map(tex, plain[0])], *cells])


def _table(
    caption: str, kinds: Sequence[str], plain: list[list[str]], cells: list[list[str]]
) -> str:
    """`plain` is the same cells as they will read, to size the columns by."""
    natural = [_LETTER * (1 + max(map(len, column))) for column in zip(*plain, strict=True)]
    widths = _fitted(natural, kinds)
    layout = "".join(
        "r" if kind == "number" else "l" if width == whole else f"L{{{width:.0f}pt}}"
        for kind, width, whole in zip(kinds, widths, natural, strict=True)
    )
    layout = rf"{{@{{\extracolsep{{\fill}}}}{layout}@{{}}}}"
    titles = " & ".join(rf"\textsf{{{each}}}" for each in cells[0])
    head = f"\\toprule\n{titles} \\\\\n\\midrule"
    body = [" & ".join(row) + r" \\" for row in cells[1:]]
    n_lines = sum(
        max(1 + _LETTER * len(cell) // width for cell, width in zip(row, widths, strict=True))
        for row in plain
    )
    if n_lines <= _MOST_UNBROKEN_LINES:
        rows = "\n".join([head, *body, r"\bottomrule"])
        grid = _environment("tabular*", rows, rf"{{\linewidth}}{layout}")
        return _unbroken(f"{caption}\\smallskip\\small\n{grid}")
    # The last rows stay together, so that no page starts with one alone.
    body[-3:-1] = [f"{row}*" for row in body[-3:-1]]
    rows = "\n".join([head, r"\endhead", r"\bottomrule", r"\endfoot", *body])
    grid = _environment("longtable", rows, layout)
    return f"\\bproom{{{10 * _LINE}pt}}\\smallskip{caption}\n{{\\small\n{grid}}}"


def _fitted(natural: list[float], kinds: Sequence[str]) -> list[float]:
    """Numbers keep their width. The widest columns of text share what is left, and wrap."""
    widths = [*natural]
    wrapping = sorted((n for n, k in enumerate(kinds) if k != "number"), key=natural.__getitem__)
    fixed = sum(width for width, kind in zip(natural, kinds, strict=True) if kind == "number")
    room = _WIDTH - _GUTTER * (len(kinds) - 1) - fixed
    for position, index in enumerate(wrapping):
        widths[index] = min(natural[index], max(room / (len(wrapping) - position), 4 * _LETTER))
        room -= widths[index]
    return widths


def _link(url: str, label: str) -> str:
    """`label` is TeX already."""
    address = re.sub(r"[%#&]", r"\\\g<0>", quote(url, safe=":/?=&#%@+,").replace("~", "%7E"))
    return rf"\href{{{address}}}{{{label}}}"


def _references(references: Sequence[parts.Reference]) -> str:
    items = [
        " ".join(
            [rf"\bibitem{{r{number}}}", tex(each.text)]
            + [_link(url, tex(label)) for label, url in each.links]
        )
        for number, each in enumerate(references, start=1)
    ]
    listed = "\\small\\raggedright\n" + "\n".join(items)
    return _environment("thebibliography", listed, f"{{{len(items)}}}") if items else ""


def _prose(node: SyntaxTreeNode, numbers: dict[str, int], depth: int = 0) -> str:
    """A person's Markdown. What is not Markdown, TeX and HTML included, is printed as typed.

    mistletoe's LaTeX renderer is no substitute: it lets commands through, even from code blocks.
    """
    depth += node.type in _LISTS
    inner = "".join(_prose(child, numbers, depth) for child in node.children)
    match node.type:
        case _ if slots.is_comment(node):
            return ""
        case "text" | "html_inline":
            return tex(node.content)
        case "html_block":
            return tex(re.sub(r"(?s)<!--.*?-->", "", node.content)) + "\n\n"
        case "softbreak":
            return "\n{}"
        case "hardbreak":
            return "\\leavevmode\\newline "
        case "code_inline":
            return rf"\texttt{{{_code(node.content)}}}"
        case "em" | "strong":
            return f"{_STYLES[node.type]}{{{inner}}}"
        case "link" if re.match(r"https?://|mailto:", url := str(node.attrs["href"])):
            return _link(url, inner)
        case "citation":
            return _citation(node.meta["items"], numbers)
        case "paragraph":
            return f"{inner}\n\n"
        case "heading":
            level = "subsection" if node.tag <= "h3" else "subsubsection"
            return f"\\{level}*{{{inner}}}\n"
        case "list_item":
            return rf"\item {inner}" if depth <= _DEEPEST_LIST else rf"\textbullet{{}} {inner}"
        case kind if kind in _LISTS and depth <= _DEEPEST_LIST:
            return _environment(_LISTS[kind], inner.strip() or r"\item") + "\n\n"
        case "fence" | "code_block":
            lines = (rf"\mbox{{}}{_code(line)}\par" for line in node.content.splitlines())
            return (
                "\\medskip{\\small\\ttfamily\\raggedright\\parskip=0pt\n"
                + "\n".join(lines)
                + "}\n\n"
            )
        case "table":
            rows = [row.children for part in node.children for row in part.children]
            plain = [[cell.children[0].content for cell in row] for row in rows]
            cells = [[_prose(cell, numbers) for cell in row] for row in rows]
            return _table("", ["text"] * len(rows[0]), plain, cells) + "\n\n"
    return inner


def _code(text: str) -> str:
    return r"\ ".join(map(tex, text.expandtabs(4).split(" "))).replace("'", r"\textquotesingle{}")


def _citation(items: Sequence[tuple[str, str, str]], numbers: dict[str, int]) -> str:
    cited = []
    for before, key, after in items:
        note = f"[{{{tex(after)}}}]" if after else ""
        if number := numbers.get(key.lower()):
            mark = rf"\cite{note}{{r{number}}}"
        else:
            mark = rf"\textbf{{{tex(f'[{key}?] {after}'.strip())}}}"
        cited.append(f"{tex(before)}{mark}")
    return ", ".join(cited)
