"""Each of arXiv's rules refuses a package that breaks it, and no other does."""

import struct

import pytest

from bench_pipeline.manuscript import arxiv

SOURCE = (
    rb"\documentclass{article}\usepackage{graphicx}\includegraphics[width=1cm]{f.pdf} % \today"
    + b"\n"
)
GOOD = {"main.tex": SOURCE, "f.pdf": b"%PDF-1.4", "anc/data.jsonl": b"{}"}
HUGE = b"\x89PNG" + bytes(12) + struct.pack(">II", 6000, 6000)


def broken(more="", **files):
    given = GOOD | {"main.tex": SOURCE + more.encode()} | files
    package = arxiv.packed({name: data for name, data in given.items() if data is not None})
    return [check.name for check in arxiv.package_checks(package) if check.reason]


def test_a_sound_package_passes():
    assert broken() == broken(r"\cite{a}\bibliography{refs}", **{"main.bbl": b""}) == []


@pytest.mark.parametrize(
    "rule, more, files",
    [
        ("One TeX source", "", {"other.tex": SOURCE}),
        ("File names", "", {"anc/my data.csv": b""}),
        ("No file is hidden", "", {"anc/.secret": b""}),
        ("It has no build product", r"\input{main.aux}", {"main.aux": b""}),
        ("It has no build product", r"\includegraphics{main.pdf}", {"main.pdf": b"%PDF"}),
        ("It has no build product", r"\input{00README.json}", {"00README.json": b""}),
        ("Every file outside", "", {"spare.png": b""}),
        ("Every file that it reads", r"\includegraphics{F.pdf}", {}),
        ("Every style", r"\usepackage{ourlab}", {}),
        ("Figures are", r"\includegraphics{g.svg}", {"g.svg": b"<svg>"}),
        ("No PDF has JavaScript", "", {"f.pdf": b"%PDF /S /JavaScript /JS (x)"}),
        ("No PNG", r"\includegraphics{g.png}", {"g.png": HUGE}),
        ("References are", r"\cite{a}", {}),
        ("It needs only", r"\date{\today}", {}),
        ("It needs only", r"\usepackage{cleveref}", {"cleveref.sty": b""}),
        ("The data is", "", {"anc/notes.tex": b""}),
        ("The data is", "", {"anc/data.jsonl": None}),
    ],
)
def test_a_broken_rule_is_named(rule, more, files):
    assert [name[: len(rule)] for name in broken(more, **files)] == [rule]


def test_limits_of_size(monkeypatch):
    monkeypatch.setattr(arxiv, "MAX_PACKAGE_BYTES", 100)
    assert broken() == ["It is under 50 MB"]
    reasons = [arxiv.form_checks({"abstract": "a" * n})[1].reason for n in (1920, 1921)]
    assert reasons == [None, "it has 1,921"]
