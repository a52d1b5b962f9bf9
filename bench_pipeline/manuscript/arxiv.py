"""The arXiv source package, and arXiv's rules for one."""

import gzip
import io
import re
import struct
import tarfile
import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from pathlib import PurePosixPath

from pylatexenc.latexencode import unicode_to_latex

from bench_pipeline.errors import abbreviated
from bench_pipeline.findings.worthiness import Check
from bench_pipeline.manuscript.document import Document, spoken_name

ANCILLARY = "anc/"
MAX_ABSTRACT_CHARACTERS = 1920
# arXiv's documents do not confirm this limit.
MAX_PACKAGE_BYTES = 50_000_000
_MAX_PIXELS = 34_000_000
_BUILD_PRODUCTS = (".aux", ".log", ".out", ".toc", ".lof", ".lot", ".blg", ".dvi", ".fls", ".gz")
_SIGNATURES = {".pdf": b"%PDF", ".png": b"\x89PNG", ".jpg": b"\xff\xd8", ".jpeg": b"\xff\xd8"}
# Those of TeX Live that the preamble uses. Any other would have to travel in the package.
_IN_TEX_LIVE = {
    *("article", "fontenc", "inputenc", "lmodern", "geometry", "microtype", "graphicx", "xcolor"),
    *("array", "booktabs", "longtable", "hyperref"),
}
_SPELT_OUT = str.maketrans("\u2013\u2014\u2212\u2018\u2019\u201c\u201d", "---''\"\"")


def packed(files: Mapping[str, bytes]) -> bytes:
    """With no time, owner or order of the host's in it."""
    data = io.BytesIO()
    with (
        gzip.GzipFile(fileobj=data, mode="wb", compresslevel=6, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w", format=tarfile.USTAR_FORMAT) as archive,
    ):
        for name in sorted(files):
            member = tarfile.TarInfo(name)
            member.size = len(files[name])
            archive.addfile(member, io.BytesIO(files[name]))
    return data.getvalue()


def package_checks(package: bytes) -> list[Check]:
    """Of the archive itself, so that they hold for what is uploaded."""
    with tarfile.open(fileobj=io.BytesIO(package)) as archive:
        files = {each.name: data.read() for each in archive if (data := archive.extractfile(each))}
    rules = [*_rules(files)]
    rules.append(
        ("It is under 50 MB", [f"{len(package):,} bytes"] * (len(package) > MAX_PACKAGE_BYTES))
    )
    return [Check(rule, abbreviated(sorted(found)) or None) for rule, found in rules]


def _rules(files: Mapping[str, bytes]) -> Iterator[tuple[str, Iterable[str]]]:
    """Each rule, with whatever breaks it."""
    own = {name for name in files if not name.startswith(ANCILLARY)}
    sources = {
        name: re.sub(r"(?<!\\)%.*", "", files[name].decode(errors="replace"))
        for name in own
        if name.endswith(".tex")
    }
    source = "\n".join(sources.values())
    mains = [name for name in sources if "/" not in name and r"\documentclass" in sources[name]]
    stems = [name.removesuffix(".tex") for name in mains]

    def named(command: str) -> set[str]:
        found = re.findall(rf"\\(?:{command})(?:\[[^\]]*\])?\{{([^}}]*)\}}", source)
        return {name.strip() for names in found for name in names.split(",")}

    images, styles = named("includegraphics"), named("usepackage|documentclass")
    inputs = {name if "." in name else f"{name}.tex" for name in named("input|include")}
    used = {*mains, *images, *inputs, *(f"{name}.bib" for name in named("bibliography"))}
    used |= {f"{name}{suffix}" for name in styles for suffix in (".sty", ".cls")}
    used |= {f"{stem}.bbl" for stem in stems}
    yield "One TeX source is at the root", [] if len(mains) == 1 else [f"there are {len(mains)}"]
    yield (
        "File names use only a-z A-Z 0-9 _ + - . , =",
        [name for name in files if not re.fullmatch(r"[A-Za-z0-9_+.,=/-]+", name)],
    )
    yield "No file is hidden", [name for name in files if re.search(r"(^|/)\.", name)]
    yield (
        "It has no build product, no PDF of the paper and no 00README",
        [
            name
            for name in own
            if name.endswith(_BUILD_PRODUCTS)
            or name.startswith("00README")
            or name in (f"{stem}.pdf" for stem in stems)
        ],
    )
    yield "Every file outside anc/ is used", own - used
    yield "Every file that it reads is there, in the same letter case", (images | inputs) - own
    yield (
        "Every style is in TeX Live or in the package",
        [name for name in styles - _IN_TEX_LIVE if not {f"{name}.sty", f"{name}.cls"} & own],
    )
    yield (
        "Figures are PDF, PNG or JPEG",
        [
            name
            for name in images & own
            if not files[name].startswith(_SIGNATURES.get(PurePosixPath(name).suffix, b"\0none"))
        ],
    )
    yield (
        "No PDF has JavaScript",
        [
            n
            for n in files
            if n.endswith(".pdf") and re.search(rb"/(JavaScript|JS)\s*[(</]", files[n])
        ],
    )
    yield (
        "No PNG is over 34 megapixels",
        [name for name in images & own if _png_pixels(files[name]) > _MAX_PIXELS],
    )
    has_list = r"\begin{thebibliography}" in source or any(
        name.endswith((".bib", ".bbl")) for name in own & used
    )
    yield (
        "References are in the source, a .bib, or a .bbl named like the main file",
        [] if has_list else named("cite"),
    )
    yield (
        "It needs only pdflatex, and avoids \\today, xr and cleveref",
        {*re.findall(r"\\(?:today\b|write18|directlua)", source)}
        | styles & {"xr", "cleveref", "fontspec", "minted"},
    )
    yield (
        "The data is in anc/, which has no TeX and which the source does not read",
        [name for name in files.keys() - own if name.endswith(".tex")]
        + [name for name in images | inputs if name.startswith(ANCILLARY)]
        + ["anc/ is empty"] * (own == files.keys()),
    )


def _png_pixels(data: bytes) -> int:
    if not data.startswith(_SIGNATURES[".png"]) or len(data) < 24:
        return 0
    width, height = struct.unpack(">II", data[16:24])
    return int(width * height)


def form_fields(document: Document) -> dict[str, str]:
    """What to paste into arXiv's form, which takes accents as TeX writes them."""
    authors = ", ".join(map(spoken_name, document.authors))
    fields = {"title": document.title, "authors": authors, "abstract": document.abstract}
    return {name: _for_form(text) for name, text in fields.items()}


def _for_form(text: str) -> str:
    plain = " ".join(unicodedata.normalize("NFC", text).translate(_SPELT_OUT).split())
    return "".join(
        unicode_to_latex(each, non_ascii_only=True, unknown_char_warning=False)
        if unicodedata.name(each, "").startswith("LATIN")
        else each
        for each in plain
    )


def form_checks(fields: Mapping[str, str]) -> list[Check]:
    foreign = [name for name, text in fields.items() if not text.isascii()]
    length = len(fields["abstract"])
    return [
        Check(
            "The form's fields are ASCII",
            f"respell the {' and '.join(foreign)} as you paste" if foreign else None,
        ),
        Check(
            f"The abstract has at most {MAX_ABSTRACT_CHARACTERS:,} characters",
            f"it has {length:,}" if length > MAX_ABSTRACT_CHARACTERS else None,
        ),
    ]
