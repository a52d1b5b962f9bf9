"""A command neither spoils a folder that another wrote, nor sends anything else in its place."""

import shutil
from datetime import timedelta

from bench_pipeline_tests.support.projects import DAY, cli, run_stages, sql


def test_nothing_is_written_inside_a_bundle(project, release, tmp_path):
    release.bundle.write(tmp_path / "b")
    for command in (
        "bundle --out b/inner",
        "bundle --out other --private b/deep/inner",
        "bundle --out new/inner --private new",
        "corpus export --out b/train.jsonl",
    ):
        done = cli(*command.split(), "--project", project.root, cwd=tmp_path, status=2)
        assert "would fail its audit" in done.stderr
    assert {path.name for path in tmp_path.rglob("*")} == {"b", *release.bundle.files}
    cli("bundle", "--out", "b", "--project", project.root, cwd=tmp_path)


def test_an_upload_sends_the_staged_night_until_that_is_published(project, tmp_path, zenodo):
    folder, later = shutil.copytree(project.root, tmp_path / "p"), DAY + timedelta(1)
    command = "publish", "zenodo", "--out", "out"

    def nights_sent(*flags):
        cli(*command, "--upload", *flags, cwd=folder)
        return {row["run_date"] for row in sql(folder, "FROM receipts")}

    cli(*command, cwd=folder)
    run_stages(folder, later)
    index = (path := folder / "out/release.json").read_text()
    path.write_text(index.replace('"bundle_digest": "', '"bundle_digest": "0'))
    assert "has changed" in cli(*command, "--upload", cwd=folder, status=2).stderr
    assert not zenodo.requests
    path.write_text(index)
    assert nights_sent() == nights_sent("--final") == {str(DAY)}
    assert nights_sent() == {str(DAY), str(later)}
