"""A week of nights, a drop explained and a revision, by the commands of docs/nightly.md."""

import re
import shutil

import dagster as dg
import yaml

from bench_pipeline import definitions
from bench_pipeline_tests.docs.pages import blocks, page, shell
from bench_pipeline_tests.support.projects import cli, read_jsonl, sql, write_jsonl


def words(text):
    """Whatever the dates and the columns' widths."""
    return " ".join(re.sub(r"\d{4}-\d\d-\d\d|─", "", text).split())


def shrink(folder):
    """To my-model alone, on the first four problems. It passes one of them."""
    config = folder / "bench.toml"
    config.write_text(re.sub(r'(?s)\[\[entry]]\nid = "smollm2.*?\n\n', "", config.read_text()))
    for problem in sorted((folder / "corpus/starter").iterdir())[4:]:
        shutil.rmtree(problem)
    for name in ("my-model.jsonl", "corpus/answers/smollm2-360m.jsonl"):
        write_jsonl(folder / name, read_jsonl(folder / name)[:4])


def follow(folder, functions, script):
    """Bash expands each command. Ours then run in this process, which halves the time."""
    for command in re.findall(r'(?:[^"\n]|"[^"]*")+', script):
        if command.startswith("bench-pipeline "):
            _, *arguments, _ = shell(folder, functions, rf"printf '%s\0' {command}").split("\0")
            yield cli(*arguments, cwd=folder).stdout
        else:
            shell(folder, command)


def test_a_week_a_drop_and_a_revision(tmp_path):
    text, folder = page("nightly.md"), tmp_path / "my-bench"
    job = text.partition("## Plans and revisions")[0]
    setup, *steps = blocks(job)
    shell(tmp_path, setup)
    shrink(folder)

    output = words("".join(follow(folder, setup.splitlines()[0], "".join(steps))))

    shown = [words(each).replace(" 16 ", " 1 ") for each in blocks(job, "text")]
    assert len(shown) == 3 and [each for each in shown if each not in output] == []
    assert sql(folder, "SELECT n_passed FROM history") == [{"n_passed": 1}] * 7
    assert sql(folder, "FROM flips") == []
    with dg.DagsterInstance.from_config(str(folder / ".dagster")) as instance:
        made = instance.fetch_materializations(dg.AssetKey("scoreboard"), 99, ascending=True)
    plot = re.search(r"The plot `(.*?)`", job)[1]
    points = [each.asset_materialization.metadata[plot].value for each in made.records]
    assert points == [*[0.25] * 5, 0, 0.25, 0.25]
    (launchpad,) = map(yaml.safe_load, blocks(text, "yaml"))
    assert dg.validate_run_config(definitions(folder).resolve_job_def("night"), launchpad)


def test_the_starter_gives_what_the_pages_on_comparing_and_sql_show(tmp_path):
    comparing, queries = page("comparing.md").partition("## Sweep")[0], page("sql.md")
    (query,) = re.findall(r'(?m)^bench-pipeline sql ".*', queries)
    output = shell(tmp_path, "bench-pipeline init .", *blocks(comparing), query)
    shown = blocks(comparing, "text") + blocks(queries, "text")
    assert len(shown) == 3 and [each for each in shown if words(each) not in words(output)] == []
