"""Held-out text is stopped at every way out, and nothing innocent is."""

import gzip
import io
import json
import shutil
import subprocess
import tarfile
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from bench_pipeline.authoring.outgoing import WITHHELD
from bench_pipeline.digests import bytes_digest
from bench_pipeline.errors import BenchError
from bench_pipeline.night.outgoing import held_out_search
from bench_pipeline.project import Project
from bench_pipeline_tests.releases.nights import SETTINGS
from bench_pipeline_tests.support.corpora import CLAMP, native_problem
from bench_pipeline_tests.support.projects import DAY, cli, run_stages, write_jsonl
from bench_pipeline_tests.support.registered import edit

SHARED = (
    "Write one function in the language that you are given, read nothing from standard input, "
    "print nothing, import only the standard library, and return the result to the caller as a "
    "whole number without any rounding or padding. "
)
SECRET = (
    "A keeper's lamp burns <n> wicks & each wick lasts one watch,\nbut the tower stores only ten. "
    "Say how many watches stay lit before the supply boat comes round the northern reef again."
)
FOUND = "has the statement of lamp, which is held out"
CONFIG = """
[benchmark]
name = "Test"
start_date = 2026-05-01
[[suite]]
id = "tiny"
path = "open"
held_out = 0
[[suite]]
id = "private"
path = "private"
held_out = 1
[[entry]]
id = "x"
model = "m"
answers = { tiny = "x.jsonl", private = "x.jsonl" }
"""


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """Its model quotes the held-out statement in public: once whole, and once in pieces."""
    folder = tmp_path_factory.mktemp("outgoing")
    native_problem(folder / "open", "ferry", statement=f"{SHARED}A ferry seats ten of n people.")
    # With one function name as well as shared wording, they would be taken for translations.
    signature, lit = "lit(n: int) -> int", CLAMP.replace("clamp", "lit")
    lamp = native_problem(
        folder / "private", "lamp", statement=SHARED + SECRET, signature=signature
    )
    (lamp / "reference.py").write_text(lit)
    pieces = [" ".join(SECRET.split()[start:][:18]) for start in (0, 9, 18)]
    quotes = [SECRET, *pieces]
    answers = [{"task_id": "ferry", "solution": f'{CLAMP}"""{each}"""\n'} for each in quotes]
    write_jsonl(folder / "x.jsonl", [*answers, *[{"task_id": "lamp", "solution": lit}] * 4])
    (folder / "bench.toml").write_text(CONFIG + SETTINGS)
    cli("register", cwd=folder)
    run_stages(folder, until="site")
    return folder


@pytest.fixture
def own(published, tmp_path):
    return shutil.copytree(published, tmp_path / "project")


def test_a_public_answer_that_quotes_it_is_withheld_and_stops_nothing(own):
    page = next(own.glob("site/problems/*/ferry.html")).read_text()
    assert page.count(WITHHELD) == 1 and "northern reef" in page
    cli("publish", "huggingface", "--out", "out", cwd=own)
    answers = map(json.loads, (own / "out/evidence/answers.jsonl").read_text().splitlines())
    assert [each["is_redacted"] for each in answers] == [True, False, False, False]
    cli("audit", "out/evidence", "--replay", cwd=own)
    assert SHARED in cli("corpus", "export", cwd=own).stdout


def packed(kind, data):
    buffer = io.BytesIO()
    if kind == "parquet":
        pq.write_table(pa.table({"text": ["", data.decode()]}), buffer, compression="zstd")
    elif kind == "zip":
        with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("inner", data)
    else:
        with tarfile.open(fileobj=buffer, mode=f"w:{kind}") as archive:
            (member := tarfile.TarInfo("inner")).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


@pytest.mark.parametrize(
    "wrapped",
    [
        lambda data: data.upper(),
        lambda data: json.dumps(json.dumps(data.decode())).encode(),
        lambda data: b"PK\x03\x04" + data,
        gzip.compress,
        partial(packed, "parquet"),
        lambda data: packed("zip", packed("gz", data)),
        lambda data: packed("xz", packed("parquet", data)),
    ],
)
def test_it_is_found_however_it_is_packed(published, wrapped):
    search = held_out_search(Project.load(published))
    search.require_clean([("file", wrapped(f"lamp: {SHARED}{CLAMP}".encode()))])
    with pytest.raises(BenchError, match=FOUND):
        search.require_clean([("file", wrapped(SECRET.encode()))])


def test_a_manuscript_that_quotes_it_is_neither_packaged_nor_staged(own):
    cli("report", "--out", "r", cwd=own)
    manuscript, record = own / "r/manuscript.md", own / "r/report.json"
    end = "<!-- end discussion -->"
    manuscript.write_text(pasted := manuscript.read_text().replace(end, f"{SECRET}\n\n{end}"))
    assert f"manuscript.md {FOUND}" in cli("report", "--out", "r", cwd=own, status=1).stderr
    assert manuscript.read_text() == pasted
    # As a release that did not search would have left it.
    known = json.loads(record.read_text())
    known["files"]["manuscript.md"] = bytes_digest(manuscript.read_bytes())
    record.write_text(json.dumps(known))
    said = cli("publish", "zenodo", "--report", "r", "--out", "out", cwd=own, status=1).stderr
    assert f"report.zip/report/manuscript.md {FOUND}" in said and not (own / "out").exists()


def test_a_setting_that_quotes_it_reaches_no_site_bundle_log_or_webhook(own, server, monkeypatch):
    monkeypatch.setenv("HOOK", server.url)
    secret = "Count the lanterns that hang along the harbour wall when the tide has turned twice."
    native_problem(own / "private", "wall", statement=secret)
    edit(own, 'name = "Test"', f'name = "{secret}"')
    edit(own, "[publish]", '[findings]\nwebhook_url_env = "HOOK"\n[publish]')
    for command in (f"run --date {DAY}", "bundle --draft --out b"):
        assert "statement of wall" in cli(*command.split(), cwd=own, status=1).stderr
    said = cli("register", "--withdraw", "x", "--reason", secret, cwd=own, status=1).stderr
    assert "statement of wall" in said and not (own / "b").exists()
    left = [p.read_text() for name in ("site", "registry") for p in (own / name).rglob("*.[hj]*")]
    assert "lanterns" not in str([left, server.requests]) and WITHHELD in str(server.requests)


def git(folder, *arguments):
    identity = "-c", "user.name=Test", "-c", "user.email=test@example.org"
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True, capture_output=True)


def commit_and_delete(folder, name):
    for change in (("add", name), ("rm", "-r", "--cached", name)):
        git(folder, *change)
        git(folder, "commit", "-m", "A change")


def test_a_repository_that_ever_had_it_is_not_archived(own, tmp_path, heritage):
    (remote := tmp_path / "served/harness").mkdir(parents=True)
    handler = partial(SimpleHTTPRequestHandler, directory=remote.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as host:
        threading.Thread(target=host.serve_forever, args=[0.05], daemon=True).start()
        url = f"http://127.0.0.1:{host.server_port}/harness/.git"
        edit(own, "https://example.org/lab/harness.git", url)
        command = "publish", "software-heritage", "--out", "out", "--upload"
        assert "could not be cloned" in cli(*command, cwd=own, status=1).stderr
        for folder in (own, remote):
            git(folder, "init")
        for name in ("open", "private"):
            shutil.copytree(own / name, remote / name)
        commit_and_delete(own, "private")
        assert FOUND in cli(*command[:-1], cwd=own, status=1).stderr
        git(own, "remote", "add", "origin", tmp_path / "a private one")
        commit_and_delete(remote, "open")
        git(remote, "update-server-info")
        cli(*command, cwd=own)
        heritage.requests.clear()
        commit_and_delete(remote, "private")
        git(remote, "update-server-info")
        assert f"private/lamp/statement.md {FOUND}" in cli(*command, cwd=own, status=1).stderr
        host.shutdown()
    assert len(heritage.saves) == 1 and not heritage.requests
