import shutil

import pytest

from bench_pipeline.digests import digest
from bench_pipeline.manuscript import plots
from bench_pipeline.night.commands.registering import register
from bench_pipeline.project import Project
from bench_pipeline_tests.support.projects import BAD, GOOD, make_project, recorded, run_stages

_DRAWN = {}


@pytest.fixture(autouse=True)
def each_figure_is_drawn_once(monkeypatch):
    """Drawing is most of a report's time, and these tests write the same one again and again."""
    draw = plots.drawn

    def drawn(plot, rows):
        if (key := (plot, digest(rows))) not in _DRAWN:
            _DRAWN[key] = draw(plot, rows)
        return _DRAWN[key]

    monkeypatch.setattr(plots, "drawn", drawn)


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A registered night of two entries on eight problems."""
    folder = tmp_path_factory.mktemp("finished")
    codes = {"x": [GOOD] * 8, "y": [BAD] * 8}
    entries = [
        recorded(folder, name, zip("abcdefgh", own, strict=True)) for name, own in codes.items()
    ]
    make_project(folder, "abcdefgh", *entries)
    register(Project.load(folder))
    run_stages(folder)
    return folder


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "project")
