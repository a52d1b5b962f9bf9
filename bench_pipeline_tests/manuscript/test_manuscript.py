"""The numbers are the bundle's, text stays text, and real TeX compiles the package."""

import json
import random
import re

import pytest
from matplotlib.figure import Figure

from bench_pipeline.bundles.audit import audited_bundle
from bench_pipeline.manuscript import plots
from bench_pipeline.manuscript.document import Document
from bench_pipeline.manuscript.manuscript import _abstract
from bench_pipeline.manuscript.markdown import as_markdown
from bench_pipeline.manuscript.methods import write_methods
from bench_pipeline.manuscript.source import Source
from bench_pipeline.manuscript.tex_text import unprintable
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.night.commands.registering import register
from bench_pipeline.project import Project
from bench_pipeline.releases import about
from bench_pipeline.releases.sources import release_of
from bench_pipeline.tables.scoring import LEADERBOARD
from bench_pipeline_tests.manuscript.writers import configure, fill, report
from bench_pipeline_tests.support import reports
from bench_pipeline_tests.support.boards import made_up_project, write_night
from bench_pipeline_tests.support.projects import row_of, run_stages
from bench_pipeline_tests.support.reports import MARKER

WINDOWS = """k = [1, 2]
[[benchmark.window]]
id = "february"
from = 2026-01-25
[[benchmark.window]]
id = "empty"
from = 2026-04-01
"""
AWKWARD = (
    r"""\input{/etc/hostname} 100% a_b $x^2$ #1 & {~} ^^5c <b>|</b> [y](z) *s* `t` -- "q" \\"""
)
NAMES = "Ωμέγα Дмитрий Nguyễn 李雷 😀"


def crowded(folder, n_entries, suites=("tiny", "rust")):
    rng, entries, answers = random.Random(1), {}, {}
    for index in range(n_entries):
        name = f"vendor{index}-coder" + "-with-a-very-long-name" * 3 * (index == 3)
        samples, skill = 1 + index % 2, rng.uniform(0.15, 0.9)
        entries[name] = f"samples = {samples}\ntraining_cutoff = 2026-01-{10 + index % 20}\n"
        weights = [skill, (1 - skill) * 0.8, (1 - skill) * 0.2]
        answers[name] = " ".join("".join(rng.choices("10c", weights, k=samples)) for _ in range(40))
    project = made_up_project(folder, entries, WINDOWS, suites)
    write_night(
        project,
        answers,
        problems={n: {"split": "held_out", "mark": MARKER} for n in range(0, 40, 4)},
    )
    return folder


def test_humaneval_has_the_bundles_numbers_and_no_held_out_text(tmp_path):
    folder = reports.humaneval_project(tmp_path, ["gpt-3.5", "falcon-40b"])
    register(Project.load(folder))
    run_stages(folder)
    made = report(folder)
    assert reports.check_numbers(made.folder) > 60
    bundles = night_bundles(Project.load(folder), None, None)
    assert MARKER.encode() in b"".join(bundles.private.files.values())
    assert MARKER.encode() not in reports.every_byte(made.folder)
    text = reports.compiled(made.folder, tmp_path / "tex")
    assert not reports.numbers_missing_from(text, made.folder)
    assert MARKER not in text
    assert (
        audited_bundle(tmp_path / "tex/anc").digest
        == made.record["bundle_digest"]
        == bundles.public.digest
    )


def test_a_board_of_several_suites_and_windows(tmp_path):
    made = report(crowded(tmp_path, 6))
    assert reports.check_numbers(made.folder) > 600
    assert MARKER.encode() not in reports.every_byte(made.folder)
    assert made.record["arxiv"]["broken_rules"] == []
    text = reports.compiled(made.folder, tmp_path / "tex")
    assert "every result is exploratory" in text
    assert not reports.numbers_missing_from(text, made.folder)

    manuscript = made.folder / "manuscript.md"
    manuscript.write_text(re.sub(r"(\| \d+\.)\d%", r"\g<1>55%", manuscript.read_text(), count=1))
    with pytest.raises(AssertionError):
        reports.check_numbers(made.folder)


def test_a_figure_plots_each_rate_and_interval():
    rows = [row_of(LEADERBOARD, entry="a", rank_low=1, pass_at_1=0.5, ci_low=0.3, ci_high=0.8)]
    plots.rates(axes := Figure().add_subplot(), rows)
    assert [[*line.get_xdata()] for line in axes.lines] == [[0.3, 0.8], [0.5]]


def test_a_night_on_which_nothing_is_ranked(tmp_path):
    write_night(made_up_project(tmp_path, {"a": "", "b": ""}), {"a": "1 - !", "b": "- - -"})
    made = report(tmp_path)
    assert "no entry is ranked" in reports.compiled(made.folder, tmp_path / "tex")
    assert any(reason.startswith("covered") for reason in made.decision.reasons)


@pytest.mark.parametrize(
    ("other", "is_highest"), [("1 0 0 0", True), ("1 1 1 0", False), ("1 1 1 !", False)]
)
def test_the_abstract_calls_a_score_the_highest_only_if_it_is(tmp_path, other, is_highest):
    project = made_up_project(tmp_path, dict.fromkeys("abc", ""))
    write_night(project, {"a": "1 1 1 0", "b": other, "c": "0 0 0 0"})
    said = _abstract(Source(night_bundles(project, None, None).public))
    assert f"a has {'the highest pass@1,' if is_highest else 'a pass@1 of'} 75.0%" in said


def test_an_amendment_is_in_the_methods(folder):
    configure(folder, '[registration]\nhypothesis = "x beats y"')
    register(Project.load(folder))
    run_stages(folder)
    text = (report(folder).folder / "manuscript.md").read_text()
    assert re.search(r"Its amendments: .*hypothesis.*The registered hypothesis: x beats y\.", text)


def test_text_stays_text(folder, tmp_path):
    said = json.dumps(f"{AWKWARD} {NAMES} <!-- end discussion -->", ensure_ascii=False)
    configure(
        folder,
        f"[report]\ntitle = {said}\n[publication]\nai_disclosure = {said}\n"
        f'[[publication.author]]\nname = "Иванова, Zoë"\naffiliation = {said}',
    )
    (folder / "references.bib").write_text(
        r"@misc{a, title={50% of \input{x} R&D_1}, author={M{\"u}ller, J.}, url={https://x.test/a_b#c%20~{}}}"
    )
    every_latin = " ".join(map(chr, range(0xA1, 0x250)))
    prose = (
        "\\input{/etc/hostname} and \\write18{id} cost $5 & 100% [@a, p. 3; see @nobody].\n"
        "[b] *very **much*** `a\\b  'c'` [site](https://x.test/a_b?c=1&d=%20#e) <i>x</i>  \n[z]\n\n"
        "## Ключ\n\n- [x] one\n  1. two\n     - a\n       - b\n         - c\n           > deep\n\n"
        "```\n\\end{verbatim}\n\n  \\end{document}\n```\n\n| a | b |\n|---|---|\n| [1] | % |\n\n"
        f"<!-- a private note -->\n\n{every_latin} שלום e\u0301 👩\u200d💻 ❤\ufe0f \x1b {'x' * 300}"
    )
    fill(report(folder).folder, introduction=prose)
    made = report(folder)
    paragraphs = [reports.text_of(node) for node in reports.rendered(made.folder).children]
    assert paragraphs[0] == json.loads(said)
    assert prose in (made.folder / "manuscript.md").read_text()
    printed = re.sub(r"\s", "", reports.compiled(made.folder, tmp_path / "tex"))
    expected = [
        AWKWARD,
        NAMES,
        "Zoë Иванова",
        "Ключ",
        r"\write18{id} cost $5 & 100% [1, p. 3], see [nobody?]",
    ]
    for text in (*expected, r"\end{document}", "J. Müller. 50% of", "R&D_1", "<i>x</i>", "deep"):
        assert text.replace(" ", "") in printed
    assert "privatenote" not in printed
    assert unprintable(NAMES) == ["李", "雷"]
    assert "no font for" in made.warnings[0]
    assert made.record["arxiv"]["authors"] == 'Zo\\"e Иванова'
    assert made.record["arxiv"]["broken_rules"] == ["The form's fields are ASCII"]


@pytest.mark.parametrize("group", [None, "twins"])
def test_the_methods_name_the_unit_that_was_used(tmp_path, group):
    project = made_up_project(tmp_path, {"x": ""})
    write_night(project, {"x": "1 0 1"}, problems={n: {"problem_group": group} for n in (0, 1)})
    bundle = night_bundles(project, None, None).public
    write_methods(document := Document("", [], "", "", []), Source(bundle))
    text = as_markdown(document)
    assert ("a group counts as one observation" in text) == bool(group)
    assert ("The unit of every interval and test is the problem" in text) != bool(group)
    released = next(about.methods(release_of(bundle, None, None)))
    assert released.endswith("over groups of problems." if group else "over problems.")
