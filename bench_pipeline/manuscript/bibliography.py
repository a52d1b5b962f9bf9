"""The user's BibTeX file. Only what is cited leaves it, as plain text."""

import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote

from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser, UndefinedMacro
from pybtex.errors import capture
from pybtex.exceptions import PybtexError
from pybtex.scanner import PybtexSyntaxError
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db

from bench_pipeline import limits
from bench_pipeline.errors import InputError
from bench_pipeline.files import read_text
from bench_pipeline.manuscript.document import Reference

_MOST_AUTHORS = 8
_DOI = re.compile(r"10\.\d{4,9}/\S+")
_ARXIV_ID = r"(\d{4}\.\d{4,5}(?:v\d+)?|[a-z-]+(?:\.[A-Z]{2})?/\d{7}(?:v\d+)?)(?!\d)"
# Zotero, Google Scholar, DBLP and Mendeley each put the id in another field.
_ARXIV_MENTION = re.compile(rf"(?i)(?:arxiv[:.\s]+|^abs/|arxiv\.org/(?:abs|pdf)/){_ARXIV_ID}")
_MENTIONS = ("doi", "url", "journal", "journaltitle", "volume", "number", "note", "howpublished")
_VENUES = ("journal", "journaltitle", "booktitle", "school", "institution", "publisher")


class Bibliography:
    """Keys are matched in any letter case, as BibTeX does."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._entries: dict[str, Entry] = {}
        self._repeated = Counter[str]()
        if path:
            self._read(path)

    @property
    def keys(self) -> list[str]:
        return [*self._entries]

    def reference(self, key: str) -> Reference | None:
        if (entry := self._entries.get(key.lower())) is None:
            return None
        if self._path and self._repeated[key.lower()]:
            fault = f"more than one entry has the key {key}, which is cited. Rename or remove one."
            raise InputError.at(self._path, None, fault)
        fields = {name.lower(): value for name, value in entry.fields.items()}
        venue = next(filter(None, map(fields.get, _VENUES)), "")
        when = fields.get("year") or fields.get("date", "")[:4]
        place = (
            plain_text(each) for each in (venue, fields.get("volume"), fields.get("pages"), when)
        )
        url = _verbatim(fields.get("url", ""))
        return Reference(
            entry.key,
            _names(entry.persons.get("author") or entry.persons.get("editor") or []),
            ": ".join(
                filter(None, (plain_text(fields.get(name)) for name in ("title", "subtitle")))
            ),
            ", ".join(filter(None, place)),
            _doi(fields),
            _arxiv_id(fields),
            url if re.match(r"https?://\S+$", url) else None,
        )

    def _read(self, path: Path) -> None:
        text = read_text(path, limits.BIBLIOGRAPHY)
        parser = Parser()
        try:
            # An undefined month, or a field given twice, is no reason to refuse a whole library.
            with capture() as faults:
                # Biber and people take % for a comment, where BibTeX would read an @ after it.
                parser.parse_string(re.sub(r"(?m)^[ \t]*%.*", "", text))
        except (PybtexError, RecursionError) as error:
            raise InputError.at(path, None, f"it cannot be read as BibTeX: {error}.") from None
        for fault in faults:
            if isinstance(fault, PybtexSyntaxError) and not isinstance(fault, UndefinedMacro):
                fix = "Look for a missing comma or brace, here or in the entry above."
                raise InputError.at(path, fault.lineno, f"this is not BibTeX ({fault}). {fix}")
            if found := re.match(r"repeated bibliography entry: (.*)", str(fault)):
                self._repeated[found[1].lower()] += 1
        self._entries = {key.lower(): entry for key, entry in parser.data.entries.items()}
        if not self._entries and re.search(r"\w", re.sub(r"(?m)^[ \t]*[%@].*", "", text)):
            raise InputError.at(path, None, "it has no BibTeX entry. Export it as BibTeX.")


def _to_text() -> LatexNodes2Text:
    # The library drops a command that it does not know, and reference managers write these.
    symbols = {"textbackslash": "\\", "textunderscore": "_", "textless": "<", "textgreater": ">"}
    symbols |= {"textbar": "|", "LaTeX": "LaTeX", "TeX": "TeX", "today": ""}
    macros = [MacroTextSpec(name, text) for name, text in symbols.items()]
    macros += [MacroTextSpec(name, discard=False) for name in ("texttt", "textsf", "mbox")]
    context = get_default_latex_context_db()
    context.add_context_category("bibtex", macros=macros, prepend=True)
    return LatexNodes2Text(context)


_TO_TEXT = _to_text()


def plain_text(value: str | None) -> str:
    # Exports often leave these bare, and TeX would drop the rest of the title.
    escaped = re.sub(r"(?<!\\)[%&#]", r"\\\g<0>", (value or "").replace("&amp;", "&"))
    return " ".join(_TO_TEXT.latex_to_text(escaped).split())


def _verbatim(value: str) -> str:
    return re.sub(r"\\url|\\textunderscore ?|[\\{}]", lambda m: "_" * ("score" in m[0]), value)


def _names(people: list[Person]) -> str:
    parts = (
        (*p.first_names, *p.middle_names, *p.prelast_names, *p.last_names, *p.lineage_names)
        for p in people[: _MOST_AUTHORS + 1]
    )
    names = [plain_text(" ".join(each)) for each in parts]
    if len(names) > _MOST_AUTHORS or names[-1:] == ["others"]:
        return f"{', '.join(names[:-1][:3])} et al."
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def _doi(fields: dict[str, str]) -> str | None:
    url = fields.get("url", "")
    for text in (fields.get("doi", ""), url if "doi.org/" in url else ""):
        if found := _DOI.search(unquote(_verbatim(text))):
            return found[0].rstrip(".,;")
    return None


def _arxiv_id(fields: dict[str, str]) -> str | None:
    archive = fields.get("archiveprefix") or fields.get("eprinttype") or "arxiv"
    own = [fields.get("arxivid"), fields.get("eprint") if archive.lower() == "arxiv" else None]
    for text in (*(f"arXiv:{each}" for each in own if each), *map(fields.get, _MENTIONS)):
        if found := _ARXIV_MENTION.search(_verbatim(text or "")):
            return found[1]
    return None
