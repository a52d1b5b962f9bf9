"""The leaderboard's scripts, in Chromium: their figures, their URLs, and the keyboard."""

import re
from dataclasses import replace
from datetime import timedelta
from pathlib import Path
from urllib.parse import urlencode, urlsplit

import numpy as np
import pytest

from bench_pipeline.board import figures
from bench_pipeline.board.board import within
from bench_pipeline.board.file_board import file_board, with_uncontaminated
from bench_pipeline.board.problems import file_problems
from bench_pipeline.config.benchmark import Method
from bench_pipeline.importers.gathering import Gathered
from bench_pipeline.scoring.head_to_head import reversed_pair
from bench_pipeline.scoring.ranking import rank_window
from bench_pipeline.scoring.windows import Window
from bench_pipeline.site.board_pages import board_files
from bench_pipeline.site.folder import write_folder
from bench_pipeline_tests.support.boards import JANUARY, large_board, results_of
from bench_pipeline_tests.support.browser import browser_page, expect
from bench_pipeline_tests.support.projects import cli

FIGURES = """async (filter) => {
    const counts = await filters.counts();
    const { places, faults } = scoring.narrowed(counts, filter);
    const each = (make) => Object.fromEntries(counts.entries.map((entry) => [entry.key, make(entry)]));
    return each((a) => ({
        ...scoring.rate(counts, a, places),
        fault: faults.get(a),
        against: each((b) => scoring.paired(counts, a, b, places)),
    }));
}"""


@pytest.fixture(scope="module")
def browser():
    with browser_page() as opened:
        yield opened.context.browser


@pytest.fixture
def page(browser):
    """A new one, or going to a fragment would keep the last test's scripts, focus and history."""
    opened, errors = browser.new_page(viewport={"width": 1400, "height": 900}), []
    opened.set_default_timeout(120_000)
    opened.on("pageerror", lambda error: errors.append(error))
    opened.on("console", lambda message: errors.append(message.text))
    yield opened
    opened.close()
    assert errors == []


def site_of(results, folder, method=None):
    gathered, method = Gathered(results, []), method or Method()
    board = file_board("suite", gathered, Window("all"), False, method)
    write_folder(folder, board_files(board, [file_problems("suite", gathered)], is_archive=False))
    return board, (folder / "index.html").as_uri()


def cells(page, selector):
    return [" ".join(text.split()) for text in page.locator(selector).all_inner_texts()]


def random_results(rng):
    n, names = int(rng.choice([8, 32, 80])), "abcde"
    samples = rng.integers(1, rng.choice([2, 6]), size=(len(names), n))
    passes = rng.binomial(samples, rng.beta(0.6, 0.6, size=(len(names), n))).astype(float)
    passes[0], passes[1] = samples[0], passes[1] * rng.integers(2)
    passes[3:][rng.random((2, n)) < [[0.08], [0.5]]] = np.nan
    n_groups = rng.choice([0, 3, n // 3])
    facts = {
        index: {
            "slices": [f"level={rng.choice(['easy', 'hard'])}"],
            "group": f"g{rng.integers(n_groups)}" if n_groups and rng.random() < 0.8 else None,
            "is_regression": bool(rng.random() < 0.1),
        }
        for index in range(n)
    }
    cutoffs = {"c": JANUARY + timedelta(n // 3)}
    results = results_of(dict(zip(names, passes, strict=True)), samples, cutoffs, facts)
    undated = replace(results.problems[1], added_at=None)
    return replace(results, problems=[results.problems[0], undated, *results.problems[2:]])


@pytest.mark.parametrize("seed", range(6))
def test_figures_worked_out_in_the_browser_are_the_pipelines(page, tmp_path, seed):
    rng = np.random.default_rng(seed)
    results, interval = random_results(rng), ("clopper-pearson", "wilson", "bootstrap")[seed % 3]
    method = Method(interval=interval, seed=2**32 - 1 - seed, min_coverage=rng.choice([1, 0.8]))
    _, url = site_of(results, tmp_path, method)
    n, n_compared = len(results.problems), 0
    early, late = JANUARY + timedelta(n // 4), JANUARY + timedelta(n // 2)
    for start, end, level in (
        *((None, None, "level=easy"), (early, None, None), (late, None, "level=hard")),
        *((None, late, None), (early, late, None)),
    ):
        expected = rank_window(results, Window("asked", start, end, slice=level), method)
        asked = {"from": str(start or ""), "to": str(end or "")}
        page.goto(f"{url}#{urlencode(asked | {'slice': level or '', 'a': 'b', 'b': 'a'})}")
        banner = f"{level or 'problems?'}( added)?( from {start})?( up to {end})?[.] This"
        expect(page.locator("#filtered .banner")).to_contain_text(re.compile(banner))
        found = page.evaluate(FIGURES, asked | {"slices": [level] if level else []})
        for row in expected.rows:
            own = found[row.entry]
            assert (own["nProblems"], not own["fault"]) == (row.n_problems, bool(row.rank_low))
            assert [own.get(name) for name in ("value", "low", "high")] == pytest.approx(
                [row.pass_at_1, row.ci_low, row.ci_high], abs=1e-9
            )
        for pair in (*expected.comparisons, *map(reversed_pair, expected.comparisons)):
            own, n_compared = found[pair.entry_a]["against"][pair.entry_b], n_compared + 1
            assert [own["delta"], own["low"], own["high"]] == pytest.approx(
                [pair.delta, pair.ci_low, pair.ci_high], abs=1e-9
            )
            if (pair.entry_a, pair.entry_b) == ("b", "a"):
                expect(page.locator("#comparison")).to_contain_text(figures.points_interval(pair))
        shown = zip(
            cells(page, "#filtered tbody a"), cells(page, "#filtered td.score"), strict=True
        )
        assert {name: text.split()[0] for name, text in shown} == {
            row.entry: figures.percent(row.pass_at_1)
            for row in expected.rows
            if expected.window.n_problems
        }
        assert page.locator("#ranking .rank:visible").count() == 0
    assert n_compared >= 10


def test_figures_are_written_as_the_pipeline_writes_them(page, tmp_path):
    page.goto(site_of(results_of({"a": [1, 0]}), tmp_path)[1])
    rates = [k / n for n in (16, 80, 400, 2000) for k in range(n + 1)]
    found = page.evaluate("r => r.map(x => figures.percent(x) + figures.points(0 - x))", rates)
    assert found == [figures.percent(rate) + figures.points(0 - rate) for rate in rates]


@pytest.fixture(scope="module")
def dated(tmp_path_factory):
    """m10 knows the first half by heart. Ids are numbered without padding."""
    passes = {"m2": [1, 1, 1, 0] * 10, "m10": [1] * 20 + [0] * 20, "other": [0, 0, 0, 1] * 10}
    facts = {n: {"slices": [f"level={'hard' if n % 4 == 3 else 'easy'}"]} for n in range(40)}
    results = results_of(passes, 1, {"m10": JANUARY + timedelta(19)}, facts)
    problems = [replace(each, id=f"p{n}") for n, each in enumerate(results.problems)]
    return site_of(replace(results, problems=problems), tmp_path_factory.mktemp("dated"))


def tab_to(page, selector):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("selector => document.activeElement.matches(selector)", selector):
            return
    pytest.fail(f"Tab never reaches {selector}")


def test_each_view_is_reached_by_keyboard_and_has_its_own_url(page, dated):
    page.goto(dated[1])
    names, views = page.locator("#ranking tbody a:visible"), []

    def shows(fragment, *expected):
        expect(names).to_have_text([*expected])
        expect(page).to_have_url(f"{dated[1]}#{fragment}".rstrip("#"))
        views.append((page.url, [*expected]))

    shows("", "m2", "m10", "other")
    tab_to(page, "#search")
    page.keyboard.type("M1")
    shows("q=M1", "m10")
    tab_to(page, "select")
    page.keyboard.press("End")
    shows("q=M1&slice=level%3Dhard", "m10")
    page.fill("#search", "")
    shows("slice=level%3Dhard", "other", "m10", "m2")
    tab_to(page, "#from-slider")
    for _ in range(20):
        page.keyboard.press("ArrowRight")
    shows("slice=level%3Dhard&from=2026-01-21", "other", "m2", "m10")
    expect(page.locator("#filtered .banner")).to_have_text(
        re.compile(
            "5 public problems with level=hard added from 2026-01-21. This view is not ranked"
        )
    )
    tab_to(page, "#reset")
    page.keyboard.press("Enter")
    shows("", "m2", "m10", "other")
    tab_to(page, ".name button")
    page.keyboard.press("Enter")
    shows("sort=name", "m2", "m10", "other")
    page.keyboard.press("Enter")
    shows("sort=-name", "other", "m10", "m2")
    page.get_by_role("link", name="Data", exact=True).press("Enter")
    assert page.evaluate("location.href") == views[-1][0], "a link within the page keeps the view"

    for move, steps in ((page.go_back, views[-2::-1]), (page.go_forward, views[1:])):
        for url, expected in steps:
            move()
            expect(page).to_have_url(url)
            expect(names).to_have_text(expected)
    page.goto(views[4][0])
    page.reload()
    expect(names).to_have_text(views[4][1])
    assert page.input_value("#from") == "2026-01-21" and page.input_value("select") == "level=hard"


def test_a_drag_of_the_slider_is_one_step_back(page, dated):
    page.goto(f"{dated[1]}#q=m")
    page.locator("#to-slider").scroll_into_view_if_needed()
    box = page.locator("#to-slider").bounding_box()
    right, y = box["x"] + box["width"] - 8, box["y"] + box["height"] / 2
    page.mouse.move(right, y)
    page.mouse.down()
    page.mouse.move(right - (box["width"] - 16) * 20 / 39, y, steps=3)
    expect(page.locator("#filtered .banner")).to_contain_text("20 public problems added up to")
    page.mouse.up()
    expect(page).to_have_url(f"{dated[1]}#q=m&to=2026-01-20")
    page.go_back()
    expect(page.locator("#published")).to_be_visible()


def test_a_comparison_has_a_verdict_only_where_the_pair_was_tested(page, dated):
    board, url = dated
    page.goto(url)
    for name in ("other", "m2"):
        page.get_by_label(f"Compare {name}").press("Space")
    expect(page.locator(".verdict")).to_have_text("other is worse than m2.")
    (pair,) = (p for p in board.comparisons if (p.entry_a, p.entry_b) == ("m2", "other"))
    pair = reversed_pair(pair)
    assert cells(page, "#comparison dd")[2:] == [
        f"{figures.points(pair.delta)} {figures.points_interval(pair)}",
        f"{figures.p_value(pair.p_adjusted)} corrected for 3 pairs",
    ]
    gained = cells(page, ".differences div:first-child li")
    assert gained == [f"p{n} 1/1 against 0/1" for n in range(3, 40, 4)]
    page.select_option("select[aria-label=level]", "level=hard")
    expect(page.locator(".verdict")).to_have_text("other against m2, with no verdict.")
    assert "p-value" not in page.locator("#comparison").inner_text()


def test_a_url_that_makes_no_sense_shows_the_ranking(page, dated):
    page.goto(f"{dated[1]}#a=__proto__&b=m2&from=2026-13-45&sort=constructor&line=x")
    expect(page.locator("#ranking tbody a:visible")).to_have_text(["m2", "m10", "other"])
    expect(page.locator("#comparison")).to_be_hidden()


def test_the_uncontaminated_ranking_of_a_file_is_one_click_away(page, tmp_path):
    cutoffs = {"old": "2026-01-05", "newer": "2026-01-10", "newest": "2027-01-01"}
    rows = [
        f"{name},p{day},{int(f'2026-01-{day:02}' <= cutoff)},2026-01-{day:02},{cutoff}\n"
        for name, cutoff in cutoffs.items()
        for day in range(1, 21)
    ]
    path = tmp_path / "results.csv"
    path.write_text("entry,problem_id,passed,added_at,training_cutoff\n" + "".join(rows))
    assert '"post_cutoff"' not in cli("rank", path, "--site", tmp_path / "site", "--json").stdout
    page.goto((tmp_path / "site/index.html").as_uri())
    assert cells(page, "h2") and not {"History", "Score against cost"} & {*cells(page, "h2")}
    with page.expect_navigation():
        page.get_by_role("link", name="Uncontaminated").click()
    expect(page.locator(".heading")).to_contain_text("added from 2026-01-11 · 10 problems")
    assert cells(page, "#published td.rank") == ["1\N{EN DASH}2", "1\N{EN DASH}2", figures.UNKNOWN]
    page.fill("#from", "2026-01-06")
    expect(page.locator("#filtered .tag:not(.own)")).to_have_text(["may have seen these"] * 2)
    assert cells(page, "#filtered .tag.own") == ["falls at cutoff"]


def test_a_window_that_is_already_after_every_cutoff_is_not_ranked_twice():
    results = results_of({"a": [1, 0, 1, 0]}, cutoffs={"a": JANUARY})
    window = Window("later", JANUARY + timedelta(2))
    board = file_board("suite", Gathered(results, []), window, False, Method())
    assert with_uncontaminated(board, results, window, Method()) is board


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    board, problems = large_board(200, n_problems=20, suites=("python", "rust"))
    write_folder(folder, board_files(board, problems, is_archive=False))
    return board, (folder / "index.html").as_uri()


def test_the_front_page_of_200_entries_loads_under_500_kb(page, large):
    loaded = []
    page.on("request", lambda request: loaded.append(urlsplit(request.url)))
    page.goto(large[1])
    expect(page.locator("#published tbody tr")).to_have_count(15)
    assert {url.scheme for url in loaded} == {"file"}
    assert sum(Path(url.path).stat().st_size for url in loaded) < 500_000
    page.locator("#published .more").press("Enter")
    page.locator("#published .cost button").press("Enter")
    rows = sorted(within(large[0].rows, large[0].windows[0]), key=lambda row: row.mean_cost_usd)
    expect(page.locator("#published tbody a")).to_have_text([row.entry for row in rows])


def test_a_link_to_a_comparison_opens_on_it(page, large):
    a, b = (row.entry for row in large[0].rows[:2])
    page.goto(f"{large[1]}#a={a}&b={b}")
    expect(page.locator(".verdict")).to_be_in_viewport()


def test_the_tables_and_the_history_are_shown_without_scripts(page, large):
    plain = page.context.browser.new_page(java_script_enabled=False)
    plain.goto(large[1])
    for section in ("#published", "#overall"):
        assert plain.locator(f"{section} tbody tr:visible").count() == 200
    assert plain.locator("#history .band").count() == plain.locator(".legend li").count() == 5
    assert plain.locator(":is(button, input, select):visible").count() == 0
    plain.close()


def test_any_entry_can_be_put_on_the_history_chart(page, large):
    page.goto(large[1])
    first, second, *_, last = (row.entry for row in within(large[0].rows, large[0].windows[0]))
    drawn = page.locator("#history .line").nth(1).get_attribute("d")
    page.get_by_label(f"Remove {first} from").press("Enter")
    expect(page.locator(".legend li")).to_have_count(4)
    page.keyboard.press("End")
    tab_to(page, "#history .tools button")
    page.keyboard.press("Enter")
    expect(page.locator(".legend b").last).to_have_text(last)
    page.reload()
    expect(page.locator(".legend b").last).to_have_text(last)
    assert cells(page, ".legend b")[0] == second
    assert page.locator("#history .line").first.get_attribute("d") == drawn
    plot = page.locator("#history svg[role=img]").bounding_box()
    for band in page.locator("#history .band").all():
        box = band.bounding_box()
        assert plot["y"] - 1 <= box["y"] <= plot["y"] + plot["height"] - box["height"] + 1
