"""A manuscript before it has a format. Every string in it is plain text, except a slot's."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from urllib.parse import quote

from bench_pipeline.config.publication import Author


class Heading(NamedTuple):
    level: int
    text: str
    is_numbered: bool = True


class Paragraph(NamedTuple):
    text: str


class Items(NamedTuple):
    items: list[str]


class Column(NamedTuple):
    title: str
    cells: Sequence[str]
    kind: Literal["number", "text", "code"] = "number"


class Table(NamedTuple):
    number: int
    caption: str
    columns: Sequence[Column]

    @property
    def cells(self) -> list[list[str]]:
        """Row by row."""
        return [[*row] for row in zip(*(each.cells for each in self.columns), strict=True)]


class Drawing(NamedTuple):
    pdf: bytes
    svg: bytes


class Figure(NamedTuple):
    number: int
    caption: str
    drawing: Drawing

    def path(self, suffix: str) -> str:
        return f"figures/figure-{self.number}.{suffix}"


class Slot(NamedTuple):
    name: str
    # A person's Markdown; empty until it is written.
    text: str


class Reference(NamedTuple):
    key: str
    authors: str
    title: str
    # Where and when it appeared.
    venue: str
    doi: str | None
    arxiv_id: str | None
    url: str | None

    @property
    def text(self) -> str:
        parts = filter(None, [self.authors, self.title, self.venue])
        return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts)

    @property
    def links(self) -> list[tuple[str, str]]:
        """Each is a label and its address."""
        links = [(f"doi:{self.doi}", f"https://doi.org/{quote(self.doi)}")] if self.doi else []
        if self.arxiv_id:
            links.append((f"arXiv:{self.arxiv_id}", f"https://arxiv.org/abs/{self.arxiv_id}"))
        return links or ([(self.url, self.url)] if self.url else [])


Block = Heading | Paragraph | Items | Table | Figure | Slot


@dataclass
class Document:
    title: str
    authors: Sequence[Author]
    day: str
    abstract: str
    references: Sequence[Reference]
    is_draft: bool = True
    blocks: list[Block] = field(default_factory=list)

    @property
    def figures(self) -> list[Figure]:
        return [block for block in self.blocks if isinstance(block, Figure)]

    @property
    def next_table(self) -> int:
        return 1 + sum(isinstance(block, Table) for block in self.blocks)

    def heading(self, level: int, text: str, is_numbered: bool = True) -> None:
        self.blocks.append(Heading(level, text, is_numbered))

    def say(self, *sentences: str | None) -> None:
        if text := " ".join(filter(None, sentences)):
            self.blocks.append(Paragraph(text))

    def items(self, items: Iterable[str]) -> None:
        if listed := [*dict.fromkeys(filter(None, items))]:
            self.blocks.append(Items(listed))

    def table(self, caption: str, *columns: Column) -> None:
        if columns[0].cells:
            self.blocks.append(Table(self.next_table, caption, columns))

    def figure(self, caption: str, drawing: Drawing | None) -> None:
        if drawing:
            self.blocks.append(Figure(len(self.figures) + 1, caption, drawing))


DRAFT = "Draft: this report has not passed its publication checks."


def spoken_name(author: Author) -> str:
    family, _, given = author.name.partition(",")
    return f"{given.strip()} {family.strip()}".strip()


def sentence(text: str) -> str:
    """Ends a user's words with a stop, unless they have one."""
    return text if (text := text.strip()).endswith((".", "?", "!")) else f"{text}."
