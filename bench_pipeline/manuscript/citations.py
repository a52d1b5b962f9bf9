"""Whether each cited work is what the bibliography says that it is. Only titles are compared.

`resolved`: every identifier gives its title, apart from case, punctuation, markup and a subtitle.
`unchecked`: it was not looked up, or the service did not answer. `unresolved`: the key, title or
identifier is missing, or the title differs slightly. `mismatch`: an identifier gives another title.
"""

import html
import re
import unicodedata
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from bench_pipeline.findings.worthiness import Citation
from bench_pipeline.manuscript.bibliography import plain_text
from bench_pipeline.manuscript.document import Reference
from bench_pipeline.manuscript.lookup import ARXIV, DOI, Answer

# A title this near may be a slip or another paper. That is for a person to settle.
_NEAR = 0.85
_WORST_FIRST = ("mismatch", "unresolved", "unchecked", "resolved")


def identifiers(reference: Reference) -> list[str]:
    named = ((DOI, reference.doi and reference.doi.lower()), (ARXIV, reference.arxiv_id))
    return [prefix + name for prefix, name in named if name]


def citation(key: str, reference: Reference | None, answers: Mapping[str, Answer]) -> Citation:
    if not reference:
        return Citation(key, "unresolved", "the bibliography has no such key")
    if not reference.title:
        return Citation(key, "unresolved", "it has no title to compare")
    found = [
        Citation(key, *_status(reference.title, name, answers.get(name)))
        for name in identifiers(reference)
    ]
    nothing = Citation(key, "unresolved", "it has no DOI or arXiv id to check")
    return min(found, key=lambda each: _WORST_FIRST.index(each.status), default=nothing)


def _status(title: str, name: str, answer: Answer | None) -> tuple[str, str | None]:
    if answer is None:
        return "unchecked", "run `bench-pipeline report --online`"
    if answer.fault:
        return "unchecked", answer.fault
    if not answer.titles:
        return "unresolved", f"{name} does not exist"
    theirs = [plain_text(re.sub(r"</?[a-z][^>]*>", "", html.unescape(t))) for t in answer.titles]
    if _is_same(title, theirs):
        return "resolved", None
    nearest = max(SequenceMatcher(None, _letters(title), _letters(t)).ratio() for t in theirs)
    is_near = nearest >= _NEAR or _letters(_main(title)) in (_letters(_main(t)) for t in theirs)
    return "unresolved" if is_near else "mismatch", f'{name} is titled "{theirs[0][:300]}"'


def _is_same(title: str, theirs: Sequence[str]) -> bool:
    """Either side may leave a subtitle out."""
    whole, main = _letters(title), _letters(_main(title))
    return any(_letters(each) in (whole, main) or _letters(_main(each)) == whole for each in theirs)


def _main(title: str) -> str:
    return re.split(r"[:?] | [-\N{EN DASH}\N{EM DASH}] ", title)[0]


def _letters(title: str) -> str:
    folded = unicodedata.normalize("NFKD", title.replace("&", "and")).casefold()
    return "".join(filter(str.isalnum, folded[:1000]))
