import gzip
import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from bench_pipeline.authoring import importing
from bench_pipeline.errors import BenchError, InputError
from bench_pipeline.project import Project
from bench_pipeline_tests.support.needs import public_data
from bench_pipeline_tests.support.projects import cli, make_project, recorded, task, write_jsonl


@pytest.fixture
def mirror(tmp_path):
    (folder := tmp_path / "mirror").mkdir()
    server = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder))
    threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
    yield folder, f"http://127.0.0.1:{server.server_port}"
    server.shutdown()
    server.server_close()


@pytest.fixture
def project(tmp_path):
    (folder := tmp_path / "project").mkdir()
    return make_project(folder, "a", recorded(folder, "x", []))


def test_a_download_is_kept_only_if_its_digest_is_the_pinned_one(tmp_path, mirror, monkeypatch):
    folder, url = mirror
    known = importing.KnownSet(f"{url}/set.jsonl", hashlib.sha256(b"data").hexdigest(), "credit")
    monkeypatch.setitem(importing.KNOWN_SETS, "ours", known)
    with pytest.raises(BenchError, match="404"):
        importing.download("ours", tmp_path)
    (folder / "set.jsonl").write_bytes(b"other")
    with pytest.raises(BenchError, match="Nothing was saved"):
        importing.download("ours", tmp_path)
    assert not (tmp_path / "set.jsonl").exists()
    (folder / "set.jsonl").write_bytes(b"data")
    assert importing.download("ours", tmp_path).read_bytes() == b"data"
    with pytest.raises(InputError, match="Did you mean 'humaneval'"):
        importing.download("human-eval", tmp_path, url)


@pytest.mark.parametrize(("name", "count"), [("humaneval", 164), ("mbpp-plus", 378)])
def test_a_known_set_by_name(project, mirror, name, count):
    file_name = importing.KNOWN_SETS[name].url.rpartition("/")[2]
    (mirror[0] / file_name).symlink_to(public_data() / "problems" / file_name)
    cli("corpus", "import", name, "--mirror", mirror[1], "--project", project)
    opened = Project.load(project)
    assert len(opened.problems(opened.config.suites[1])) == count


def test_a_path_is_recognised_copied_and_added_once(project, tmp_path):
    source = tmp_path / 'My "Set".jsonl.gz'
    source.write_bytes(gzip.compress(write_jsonl(tmp_path / "plain", [task("b")]).read_bytes()))
    assert (
        "1 problem in python, format humaneval"
        in cli("corpus", "import", source, cwd=project).stderr
    )
    suite = Project.load(project).config.suites[1]
    assert (suite.id, suite.path) == ("my-set", project / "corpus" / source.name)
    before = (project / "bench.toml").read_text()
    assert "another --id" in cli("corpus", "import", source, cwd=project, status=2).stderr
    assert (
        "not valid JSON"
        in cli("corpus", "import", project / "bench.toml", cwd=project, status=2).stderr
    )
    assert (project / "bench.toml").read_text() == before
