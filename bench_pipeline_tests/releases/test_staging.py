import io
import json
import os
import posixpath
import re
import shutil
import subprocess
import sys
import tomllib
import zipfile
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from html import unescape

import pyarrow.parquet as pq
import pytest
import yaml
from markdown_it import MarkdownIt

from bench_pipeline import __version__, releases
from bench_pipeline.bundles.audit import audited_bundle
from bench_pipeline.config.releases import PublishSettings, SuiteCredit
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.night.commands.bundling import night_bundles
from bench_pipeline.night.commands.releasing import night_release, send_release
from bench_pipeline.night.commands.reporting import report_night
from bench_pipeline.releases import staging
from bench_pipeline.releases.release import Staged
from bench_pipeline.releases.targets import Target
from bench_pipeline.tables.corpus import PROBLEMS
from bench_pipeline.warehouse.opening import open_warehouse
from bench_pipeline_tests.releases.crates import crate_faults
from bench_pipeline_tests.releases.nights import (
    HOSTILE,
    IDS,
    SETTINGS,
    TARGETS,
    in_process,
    marker,
    revised,
    staged_for,
)
from bench_pipeline_tests.support import sampling
from bench_pipeline_tests.support.boards import made_up_project, write_night
from bench_pipeline_tests.support.needs import CHECKOUT
from bench_pipeline_tests.support.projects import DAY

DOUBT = f'[[report.judgement]]\nof = {DAY}\nby = "A reader"\nclaims_supported = false'.encode()


def publish(*arguments):
    return in_process("publish", *arguments)


def contents(folder):
    return {str(p.relative_to(folder)): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


def readable(name, data):
    """What a reader gets out of a file, for a search of compressed bytes would find nothing."""
    if name.endswith(".parquet"):
        return str(pq.read_table(io.BytesIO(data)).to_pylist())
    if name.endswith(".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return "".join(archive.read(each).decode() for each in archive.namelist())
    return data.decode()


def card_of(release):
    _, front, text = re.split(
        r"(?m)^---$", staged_for("huggingface", release).files["README.md"].decode()
    )
    return yaml.safe_load(front), text


@pytest.fixture(scope="module")
def exploratory(tmp_path_factory):
    """With no settings of publication, a partial entry, two suites and a dated window."""
    entries = {"a": "temperature = 0.0", "b": 'model = "org/b"', "partial": ""}
    window = "[[benchmark.window]]\nid = 'late'\nfrom = 2026-01-03\n"
    project = made_up_project(
        tmp_path_factory.mktemp("bare"), entries, window, ["tiny", "tiny-rust"]
    )
    write_night(project, {"a": "1 1 0 1", "b": "0 1 0 c", "partial": "1 ! 1 1"})
    return project


@pytest.fixture(scope="module")
def draft(exploratory):
    return night_release(exploratory, None)


@pytest.fixture(scope="module")
def bundles(release, draft, tmp_path_factory):
    """On disk, because a night's bundle takes a second to make."""
    folder = tmp_path_factory.mktemp("bundles")
    release.bundle.write(folder / "registered")
    draft.bundle.write(folder / "draft")
    return folder


@pytest.fixture
def own_project(project, tmp_path):
    return shutil.copytree(project.root, tmp_path / "project")


def edit(folder, old, new):
    text = (folder / "bench.toml").read_text()
    assert old in text
    (folder / "bench.toml").write_text(text.replace(old, new))


def test_the_dataset_loads_with_datasets(release, tmp_path):
    staging.write_staged(
        tmp_path / "out", "huggingface", release, staged_for("huggingface", release)
    )
    script = (
        "import datasets, json, sys\n"
        "names = None, 'scoreboard', 'observations', 'problems'\n"
        "print(json.dumps([datasets.load_dataset(sys.argv[1], n, split='test').to_list() for n in names], default=str))"
    )
    offline = {
        "HF_HUB_OFFLINE": "1",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "HF_HOME": str(tmp_path / "cache"),
    }
    output = subprocess.check_output(
        [sys.executable, "-c", script, tmp_path / "out"], env=os.environ | offline
    )
    default, scores, observations, problems = json.loads(output)
    assert (
        default
        == scores
        == [
            {name: getattr(row, name) for name in scores[0]} | {"run_date": str(DAY)}
            for row in release.board.scores
        ]
    )
    assert {row["entry"]: row["pass_at_1"] for row in scores} == pytest.approx(
        {"good": 2 / 3, "bad": 0}
    )
    assert scores[0]["cost_usd"] is None
    assert (len(observations), sum(row["passed"] for row in observations)) == (48, 24)
    shown = {row["problem_id"] for row in observations if not row["is_held_out"]}
    assert {row["problem_id"] for row in problems} == shown < set(IDS)
    assert {(row["credit"], row["license"]) for row in problems} == {("The Makers", "MIT")}
    assert all(marker(row["problem_id"]) in row["prompt"] for row in problems)


@pytest.mark.parametrize("target", TARGETS)
def test_no_staged_file_has_a_held_out_marker(target, project, tmp_path):
    publish(
        target,
        "--project",
        project.root,
        "--out",
        tmp_path,
        *["--eval-results"] * (target == "huggingface"),
    )
    text = "".join(readable(*each) for each in contents(tmp_path).items())
    rows = open_warehouse(project).rows(PROBLEMS, DAY)
    held_out = {row.problem_id for row in rows if row.split == "held_out"}
    found = {name for name in IDS if marker(name) in text}
    assert held_out and found == (set(IDS) - held_out if target in TARGETS[:2] else set())
    assert str(project.root) not in text


@pytest.mark.parametrize("target", TARGETS)
def test_an_exploratory_night_stages_as_a_draft_with_the_same_bytes(
    target, exploratory, bundles, tmp_path
):
    result = publish(target, "--project", exploratory.root, "--out", tmp_path / "a")
    with pytest.raises(BenchError, match=r"(?s)draft is never uploaded.*not registered") as caught:
        publish(
            target,
            "--project",
            exploratory.root,
            "--bundle",
            bundles / "draft",
            "--out",
            tmp_path / "b",
            "--upload",
        )
    assert caught.value.exit_status == 1
    files = contents(tmp_path / "a")
    assert files == contents(tmp_path / "b")
    index = json.loads(files.pop("release.json"))
    assert index["files"] == {name: sha256(data).hexdigest() for name, data in files.items()}
    assert index["is_draft"] and index["version"].endswith("-draft")
    assert index["missing"] and all(each in result.stderr for each in index["missing"])
    marked = {
        "huggingface": ["README.md", "CITATION.cff", "space/README.md", "space/index.html"],
        "zenodo": ["README.md", "CITATION.cff", "deposit.json", "ro-crate-metadata.json"],
        "software-heritage": ["DRAFT.txt"],
    }
    assert all(b"DRAFT" in files[name] for name in marked.get(target, files))


def test_nothing_is_sent_unasked_or_while_a_setting_is_missing(
    own_project, bundles, tmp_path, hub, zenodo, heritage
):
    source = "--project", own_project, "--bundle", bundles / "registered"
    for target in TARGETS:
        assert "Add --upload" in publish(target, *source, "--out", tmp_path / target).stderr
    edit(own_project, SETTINGS, "")
    needs = [
        "author.*license.*problems.tiny.*dataset",
        "author.*license.*problems.tiny",
        "repository",
        "author.*m-good.* id",
    ]
    for target, said in zip(TARGETS, needs, strict=True):
        with pytest.raises(InputError, match=f"(?s)nothing was sent.*{said}"):
            publish(target, *source, "--out", tmp_path / target, "--upload")
    assert not hub.requests + zenodo.requests + heritage.requests
    assert (
        json.loads((tmp_path / "zenodo/deposit.json").read_text())["metadata"]
        .keys()
        .isdisjoint({"creators", "license"})
    )


def test_the_card_has_the_terms_of_both_the_results_and_the_problems(release):
    from huggingface_hub import DatasetCard

    front, text = card_of(release)
    files = staged_for("huggingface", release).files
    assert (
        front["license"]
        == DatasetCard(files["README.md"].decode()).data.license
        == ["cc-by-4.0", "mit"]
    )
    sections = dict(re.findall(r"(?ms)^## (.+?)\n(.*?)(?=^## |\Z)", text))
    assert re.search("by The Makers .* stay under MIT", sections["Licence and credit"])
    assert b"Copyright The Makers. Keep this notice." in files["NOTICE.txt"]
    for said in (
        "held-out problem",
        "cutoff of bad, good is unknown",
        "recorded elsewhere",
        "With 12 problems",
    ):
        assert said in sections["Limitations"]
    assert (
        "66.7%" in sections["Results"] and f'revision="{release.version}"' in sections["Structure"]
    )
    assert "- Author: Family, Given (Example Lab)\n" in text
    assert "A model wrote the problems." in sections["How it was made"]

    front, text = card_of(replace(release, settings=PublishSettings()))
    assert front["license"] == ["cc-by-4.0", "unknown"] and "gives no right to them" in text


@pytest.mark.parametrize(
    ("given", "on_hub"),
    [
        ("GPL-3.0-only", "gpl-3.0"),
        ("ODC-By-1.0", "odc-by"),
        ("apache 2.0", "apache-2.0"),
        ("LicenseRef-Ours", "other"),
    ],
)
def test_a_licence_has_the_hub_s_name_for_it(release, given, on_hub):
    settings = PublishSettings(problems={"tiny": SuiteCredit(credit="x", license=given)})
    front, _ = card_of(replace(release, settings=settings))
    assert front["license"][1] == on_hub and ("license_name" in front) == (on_hub == "other")


def test_users_text_stays_text(release):
    settings = PublishSettings(problems={"tiny": SuiteCredit(credit=HOSTILE, license="MIT")})
    release, plain = (
        replace(revised(release, HOSTILE), settings=settings),
        " ".join(HOSTILE.split()),
    )
    front, text = card_of(release)
    files = staged_for("zenodo", release).files
    assert (
        front["pretty_name"] == yaml.safe_load(files["CITATION.cff"])["title"] == f"{plain}, {DAY}"
    )
    description = json.loads(files["deposit.json"])["metadata"]["description"]
    assert set(re.findall(r"<(\w+)", description)) == {"p", "strong", "ul", "li", "code"}
    markdown = MarkdownIt().enable("table")
    for html in (description, markdown.render(text), markdown.render(files["README.md"].decode())):
        assert unescape(html).count(plain) >= 3
        assert "<script" not in html and 'href="http://127' not in html


@pytest.mark.parametrize("is_registered", [True, False])
def test_the_space_has_no_dead_link(release, draft, is_registered):
    release = release if is_registered else draft
    files = staged_for("huggingface", release).files
    pages = {
        n: data.decode()
        for n, data in files.items()
        if n.startswith("space/") and n.endswith(".html")
    }
    reached = set()
    for name, html in pages.items():
        for link, anchor in re.findall(r'<a [^>]*href="([^"#?]*)[^"#]*#?([^"]*)"', html):
            path = (
                posixpath.normpath(posixpath.join(posixpath.dirname(name), link)) if link else name
            )
            assert path in files and path.startswith("space/"), (name, link)
            assert not anchor or "=" in anchor or f'id="{anchor}"' in pages[path], (name, anchor)
            reached.add(path)
    assert reached > pages.keys() and ("space/openings.jsonl" in reached) == is_registered
    n_held_out = len(release.bundle.problems) - len(release.public_problems)
    said = set(re.findall(r"Not shown: (\d+) held-out", "".join(pages.values())))
    assert said == ({str(n_held_out)} if is_registered else set())
    assert yaml.safe_load(files["space/README.md"].split(b"---\n")[1])["sdk"] == "static"


def test_eval_results_are_what_the_hub_s_library_reads_and_writes(release):
    from huggingface_hub import eval_result_entries_to_yaml, parse_eval_result_entries

    assert not any(".eval_results" in name for name in staged_for("huggingface", release).files)
    target = Target("huggingface", with_eval_results=True)
    listed = yaml.safe_load(
        target.stage(release).files["eval-results/lab/good/.eval_results/bench.yaml"]
    )
    (entry,) = parse_eval_result_entries(listed)
    assert eval_result_entries_to_yaml([entry]) == listed
    assert (entry.dataset_id, entry.task_id, entry.value) == (
        "lab/bench",
        "tiny",
        pytest.approx(2 / 3),
    )
    with pytest.raises(InputError, match="Add dataset"):
        target.stage(replace(release, settings=PublishSettings()))


def test_the_deposit_has_its_metadata_its_crate_and_a_bundle_that_audits(release, tmp_path):
    from rocrate.rocrate import ROCrate

    staged = staged_for("zenodo", release)
    staging.write_staged(tmp_path, "zenodo", release, staged)
    metadata = json.loads(staged.files["deposit.json"])["metadata"]
    assert "pass@1 66.7%" in metadata.pop("description")
    assert metadata == {
        "upload_type": "dataset",
        "title": release.title,
        "creators": [
            {"name": "Family, Given", "orcid": "0000-0000-0000-0001", "affiliation": "Example Lab"},
            {"name": "Example Consortium"},
        ],
        "publication_date": "2026-05-03",
        "version": release.version,
        "access_right": "open",
        "license": "cc-by-4.0",
        "keywords": ["benchmark", "code generation", "leaderboard"],
        "related_identifiers": [
            {"identifier": "https://example.org/lab/harness.git", "relation": "isCompiledBy"},
            {"identifier": "https://example.org/bench", "relation": "isDocumentedBy"},
            {"identifier": "https://example.org/tiny", "relation": "isDerivedFrom"},
        ],
    }
    cff = yaml.safe_load(staged.files["CITATION.cff"])
    person = {"family-names": "Family", "given-names": "Given", "affiliation": "Example Lab"}
    assert cff["authors"] == [
        person | {"orcid": "https://orcid.org/0000-0000-0000-0001"},
        {"name": "Example Consortium"},
    ]
    assert (cff["license"], cff["date-released"], cff["type"]) == (
        "CC-BY-4.0",
        "2026-05-03",
        "dataset",
    )
    crate = ROCrate(tmp_path)
    assert {each.id: each["sha256"] for each in crate.data_entities} == {
        name: sha256(data).hexdigest()
        for name, data in staged.files.items()
        if not name.endswith(".json")
    }
    assert [each.type for each in crate.root_dataset["author"]] == ["Person", "Organization"]
    assert crate.root_dataset["isBasedOn"][0]["license"].id == "https://spdx.org/licenses/MIT"
    zipfile.ZipFile(tmp_path / "evidence.zip").extractall(tmp_path)
    assert audited_bundle(tmp_path / "evidence").digest == release.bundle.digest


@pytest.mark.parametrize("has_settings", [True, False])
def test_the_crate_passes_the_validator(release, draft, has_settings, tmp_path):
    own = PublishSettings(problems={"tiny": SuiteCredit(credit=HOSTILE, license="LicenseRef-Ours")})
    release = (
        replace(release, settings=own, report={"report.json": b"{}"}) if has_settings else draft
    )
    staging.write_staged(out := tmp_path / "out", "zenodo", release, staged_for("zenodo", release))
    assert not crate_faults(out, tmp_path)
    crate = json.loads((out / "ro-crate-metadata.json").read_text())
    (program,) = (each for each in crate["@graph"] if each["@id"] == "#bench-pipeline")
    assert (program["version"], program.get("url")) == (__version__, release.publication.repository)
    if has_settings and sampling.is_whole:  # the validator takes seconds to start
        del program["url"]
        (out / "ro-crate-metadata.json").write_text(json.dumps(crate))
        assert "`url`" in crate_faults(out, tmp_path)[0], "the validator must be able to refuse"


def test_a_record_has_the_schema_s_shape_and_the_bundle_s_figures(release):
    files = staged_for("every-eval-ever", release).files
    uuid4 = r"[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}"
    folders = [re.fullmatch(rf"data/[a-z\d-]+/(\w+/\w+)/{uuid4}\.json", name)[1] for name in files]
    assert folders == ["lab/good", "others/bad"]
    record, other = map(json.loads, files.values())
    assert record.keys() == {
        *("schema_version", "evaluation_id", "evaluation_timestamp", "retrieved_timestamp"),
        *("source_metadata", "eval_library", "model_info", "evaluation_results"),
    }
    assert datetime.fromtimestamp(int(record["retrieved_timestamp"]), UTC).date() == DAY
    assert record["eval_library"] == {"name": "bench-pipeline", "version": __version__}
    assert record["model_info"] == {
        "name": "m-good",
        "id": "lab/good",
        "developer": "lab",
        "additional_details": {"deployment_type": "unknown", "model_availability": "open_weights"},
    }
    assert other["source_metadata"]["evaluator_relationship"] == "third_party"
    results = {
        each["evaluation_result_id"]: each["score_details"] for each in record["evaluation_results"]
    }
    score = release.board.scores[0]
    interval = {"lower": score.ci_low, "upper": score.ci_high, "confidence_level": 0.95}
    assert (
        results["tiny/pass@1"]["score"] == score.pass_at_1 and results["tiny/pass@3"]["score"] == 1
    )
    assert results["tiny/pass@1"]["uncertainty"] == {
        "confidence_interval": interval | {"method": "clopper-pearson"},
        "num_samples": 12,
    }
    assert "tiny/held_out/pass@1" in results and "pass@3" not in json.dumps(other)
    assert "null" not in json.dumps([record, other])


def test_only_ranked_entries_have_records_and_a_temperature_of_zero_is_kept(draft):
    staged = staged_for("every-eval-ever", draft)
    records = {
        name.split("/", 2)[2].rpartition("/")[0]: json.loads(data)
        for name, data in staged.files.items()
    }
    assert len(staged.files) == 4 and records.keys() == {"unknown/m-a", "org/b"}
    settings = [
        r["evaluation_results"][0]["generation_config"]["generation_args"] for r in records.values()
    ]
    assert settings == [{"temperature": 0, "max_tokens": 4096}, {"max_tokens": 4096}]


def test_a_bundle_on_disk_is_released_only_if_public_and_sound(
    project, release, tmp_path, monkeypatch
):
    for kind, bundle in night_bundles(project, None, False)._asdict().items():
        bundle.write(tmp_path / kind)
    monkeypatch.chdir(tmp_path)
    assert "Nothing was sent" in publish("zenodo", "--bundle", "public", "--out", "bare").stderr
    publish("zenodo", "--bundle", "public", "--project", project.root, "--out", "out")
    assert contents(tmp_path / "out").items() > staged_for("zenodo", release).files.items()
    with pytest.raises(InputError, match="private bundle"):
        publish("zenodo", "--bundle", "private", "--out", "refused")
    (tmp_path / "public/answers.jsonl").write_text("")
    with pytest.raises(BenchError, match="fails its audit"):
        publish("zenodo", "--bundle", "public", "--out", "refused")
    assert not (tmp_path / "refused").exists()


def test_an_old_bundle_cannot_show_what_is_held_out_now(tmp_path):
    project = made_up_project(tmp_path, {"a": ""})
    write_night(project, {"a": "1 0"}, DAY.replace(day=2))
    night_bundles(project, None, None).public.write(tmp_path / "old")
    write_night(project, {"a": "1 0"}, problems={n: {"split": "held_out"} for n in range(2)})
    edit(tmp_path, 'name = "Test"', 'name = "Renamed"')
    with pytest.raises(InputError, match="held out now: p00, p01"):
        publish(
            "huggingface",
            "--project",
            tmp_path,
            "--bundle",
            tmp_path / "old",
            "--out",
            tmp_path / "out",
        )
    publish("huggingface", "--project", tmp_path, "--date", "2026-05-02", "--out", tmp_path / "out")
    files = contents(tmp_path / "out")
    assert (
        "data/problems.parquet" not in files and b"config_name: problems" not in files["README.md"]
    )
    assert not any("Statement" in readable(*each) for each in files.items())


@pytest.fixture(scope="module")
def written_report(project, tmp_path_factory):
    return report_night(project, out=tmp_path_factory.mktemp("report")).folder


@pytest.fixture
def report(written_report, tmp_path):
    return shutil.copytree(written_report, tmp_path / "report")


@pytest.fixture
def with_report(own_project, bundles, report, tmp_path):
    source = "--project", own_project, "--bundle", bundles / "registered", "--report", report
    return lambda target, *more: publish(target, *source, "--out", tmp_path / target, *more)


def test_a_report_goes_with_its_figures_and_no_other_file(with_report, report, tmp_path):
    for name in ("notes.txt", "figures/figure-9.svg"):
        (report / name).write_text("Mine.")
    for target in TARGETS[:2]:
        with_report(target)
    files = contents(tmp_path / "huggingface/report")
    (image,) = re.findall(r"!\[.*\]\((.*)\)", files["manuscript.md"].decode())
    assert files.keys() == {"report.json", "manuscript.md", "arxiv.tar.gz", image}
    zipfile.ZipFile(tmp_path / "zenodo/report.zip").extractall(tmp_path / "unzipped")
    assert contents(tmp_path / "unzipped/report") == files
    assert b"report.zip" in (tmp_path / "zenodo/ro-crate-metadata.json").read_bytes()


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("report/report.json", b'"bundle_digest": "', b'"bundle_digest": "abc', "is of bundle abc"),
        ("report/report.json", b'"decision"', b'"other"', "not a report's record"),
        ("report/report.json", b"{", b"", "not a report's record"),
        ("report/manuscript.md", b"<!-- end", b"As [@made-up].\n<!-- end", "manuscript.md changed"),
        ("report/arxiv.tar.gz", b"\x1f", b"other", "arxiv.tar.gz changed"),
        ("report/figures/figure-1.svg", b"<svg", None, "figure-1.svg changed"),
        ("report/manuscript.md", b"#", None, "has no manuscript.md"),
        ("project/bench.toml", b"Example Consortium", b"ChatGPT", "bench.toml changed"),
        ("project/bench.toml", b"[publish]", DOUBT + b"\n[publish]", "bench.toml changed"),
    ],
)
def test_a_report_is_refused_unless_it_is_what_was_decided_on(
    name, old, new, said, with_report, tmp_path
):
    data = (path := tmp_path / name).read_bytes()
    path.unlink() if new is None else path.write_bytes(data.replace(old, new, 1))
    with pytest.raises(InputError, match=said):
        with_report("zenodo")
    assert not (tmp_path / "zenodo").exists()


def test_a_report_that_is_not_cleared_makes_a_draft(
    with_report, own_project, report, tmp_path, zenodo
):
    with pytest.raises(BenchError, match=r"(?s)draft is never uploaded.*checks: ask_for_evidence"):
        with_report("zenodo", "--upload")
    assert "DRAFT" in (tmp_path / "zenodo/deposit.json").read_text() and not zenodo.requests
    record = json.loads((report / "report.json").read_text())
    (report / "report.json").write_text(json.dumps(record | {"decision": "publish"}))
    of_another_night = DOUBT.decode().replace(str(DAY), "2026-01-01")
    edit(own_project, "[publish]", f"{of_another_night}\n[publish]")
    assert with_report("zenodo", "--upload").stdout == f"{zenodo.url}/deposit/102\n"


def _stage(folder, release, **texts):
    files = {name.replace("_", "/"): text.encode() for name, text in texts.items()}
    staging.write_staged(folder, "zenodo", release, Staged(files, []))


def test_staging_again_replaces_only_its_own_files(release, tmp_path):
    (tmp_path / "mine").write_text("mine")
    _stage(tmp_path, release, a="1", old_b="1", edited="1")
    (tmp_path / "edited").write_text("mine")
    _stage(tmp_path, release, a="2")
    before = contents(tmp_path)
    assert before == {
        "mine": b"mine",
        "edited": b"mine",
        "a": b"2",
        "release.json": before["release.json"],
    }
    assert not (tmp_path / "old").exists()
    (tmp_path / "link").symlink_to(tmp_path / "elsewhere")
    for name in ("mine", "edited", "mine_inside", "link", "link_inside"):
        with pytest.raises(InputError, match="would overwrite"):
            _stage(tmp_path, release, a="3", **{name: "3"})
    assert contents(tmp_path) == before


def test_a_user_s_file_is_not_taken_over_for_having_the_same_bytes(release, tmp_path):
    (tmp_path / "manuscript").write_text("mine")
    with pytest.raises(InputError, match="would overwrite"):
        _stage(tmp_path, release, manuscript="mine")
    _stage(tmp_path, release, a="1")
    assert (tmp_path / "manuscript").read_text() == "mine"


def test_an_index_cannot_claim_a_file_outside_and_another_program_s_is_kept(release, tmp_path):
    (tmp_path / "mine").write_text("mine")
    _stage(out := tmp_path / "out", release, a="1")
    index = json.loads((out / "release.json").read_text())
    index["files"]["../mine"] = sha256(b"mine").hexdigest()
    (out / "release.json").write_text(json.dumps(index))
    _stage(out, release, a="2")
    assert (tmp_path / "mine").exists()
    (out / "release.json").write_text('{"name": "mine"}')
    with pytest.raises(InputError, match=r"would overwrite .*release\.json"):
        _stage(out, release, a="2")


@pytest.mark.parametrize("n_written", range(4))
def test_staging_that_was_cut_off_can_be_done_again(release, tmp_path, monkeypatch, n_written):
    _stage(tmp_path, release, a="1", b="1")
    write, written = staging._write, []

    def until_full(path, data):
        if len(written) == n_written:
            raise OSError("No space left on device")
        written.append(write(path, data))

    with monkeypatch.context() as patched, pytest.raises(OSError):
        patched.setattr(staging, "_write", until_full)
        _stage(tmp_path, release, a="2", c="2")
    _stage(tmp_path, release, a="3")
    assert contents(tmp_path).keys() == {"a", "release.json"}


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("huggingface --final --upload", "--final is for zenodo"),
        ("zenodo --production", "needs --upload"),
        ("software-heritage --report r", "--report is for huggingface and zenodo"),
        ("zenodo --bundle b --date 2026-05-03", "not both"),
        ("zenodo --bundle .", "is not a bundle"),
        ("zenodo --date 2026-05-02", "no leaderboard for 2026-05-02"),
    ],
)
def test_options_that_make_no_sense_are_refused(arguments, said, project, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match=said):
        publish(*arguments.split(), "--project", project.root, "--out", "out")
    assert not contents(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ('"cc-by-4.0"', '"Creative Commons"', "not one SPDX id"),
        ('"mit"', '"MIT OR Apache-2.0"', "not one SPDX id"),
        ('"lab/bench"', '"bench"', "OWNER/NAME"),
        ('"lab/good"', '"../good"', "OWNER/NAME"),
        ('"first-party"', '"first-part"', "Did you mean 'first-party'"),
        ("0000-0001", "0001", "not an ORCID iD"),
        ("credit =", "credits =", "Did you mean 'credit'"),
    ],
)
def test_a_bad_setting_names_its_line(old, new, said, own_project, bundles, tmp_path):
    edit(own_project, old, new)
    lines = (own_project / "bench.toml").read_text().split("\n")
    line = next(number for number, text in enumerate(lines, start=1) if new in text)
    with pytest.raises(InputError, match=f"line {line}: .*{said}"):
        publish(
            "zenodo",
            "--project",
            own_project,
            "--bundle",
            bundles / "registered",
            "--out",
            tmp_path / "out",
        )


@pytest.mark.parametrize(
    ("module", "own"), [("rocrate.model", "zenodo"), ("huggingface_hub", "hub")]
)
def test_a_missing_extra_gives_the_install_command(module, own, release, warehouse, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    monkeypatch.delitem(sys.modules, f"{releases.__name__}.{own}", raising=False)
    monkeypatch.delattr(releases, own, raising=False)
    target = Target(own.replace("hub", "huggingface"))
    with pytest.raises(InputError, match=r"pip install 'bench-pipeline\[publish\]'"):
        send_release(target, release, target.stage(release), warehouse, print)


def test_the_project_s_own_citation_is_of_this_version():
    cff = yaml.safe_load((CHECKOUT / "CITATION.cff").read_text())
    assert (
        cff["version"]
        == tomllib.loads((CHECKOUT / "pyproject.toml").read_text())["project"]["version"]
    )
