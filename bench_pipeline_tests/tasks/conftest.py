import json
from contextlib import closing

import pytest

from bench_pipeline_tests.support.index import Index
from bench_pipeline_tests.support.needs import need_program
from bench_pipeline_tests.support.projects import cli
from bench_pipeline_tests.support.repository import till


@pytest.fixture(scope="session")
def own_index(tmp_path_factory):
    with closing(Index(tmp_path_factory.mktemp("index"))) as index:
        cache = str(tmp_path_factory.mktemp("cache"))
        yield index, {"UV_DEFAULT_INDEX": index.url, "XDG_CACHE_HOME": cache}


@pytest.fixture(scope="module")
def index(own_index):
    need_program("git")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in own_index[1].items():
            patch.setenv(name, value)
        yield own_index[0]


@pytest.fixture(scope="module")
def mined(index, tmp_path_factory):
    """The repository, the folder of its tasks, and what `corpus mine` printed."""
    folder = tmp_path_factory.mktemp("mined")
    repository = till(folder / "till")
    printed = cli("corpus", "mine", "till", "--out", "tasks", "--json", cwd=folder).stdout
    return repository, folder / "tasks", json.loads(printed)
