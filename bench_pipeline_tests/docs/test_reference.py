"""The docs agree with the code, and lead somewhere."""

import re
import shlex
from collections import defaultdict

import pytest
import typer

from bench_pipeline.cli.help import JOBS
from bench_pipeline.cli.main import app
from bench_pipeline_tests.support.needs import CHECKOUT
from docs import generate

PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("[cdw]*/*.md")])
COMMANDS = dict(generate.commands())


def test_the_reference_pages_are_up_to_date():
    for path, text in generate.pages().items():
        assert path.read_text() == text, "run `make docs`"


def test_every_setting_and_option_is_described():
    keys = [
        (header, *item)
        for header, model in generate.setting_tables()
        for item in generate.keys_of(model).items()
    ]
    assert [(header, key) for header, key, (text, _) in keys if not text] == []
    assert [
        (name, each.name) for name, c in COMMANDS.items() for each in c.params if not each.help
    ] == []


def test_help_lists_every_command_under_a_job_and_each_has_an_example():
    listed = [name for names in JOBS.values() for name in names]
    assert sorted(listed) == sorted(typer.main.get_command(app).commands)
    assert [
        n for n, each in COMMANDS.items() if f"Example:\n  bench-pipeline {n}" not in each.epilog
    ] == []


def test_a_flag_takes_one_kind_of_value_everywhere():
    kinds = defaultdict(set)
    for command in COMMANDS.values():
        for each in (each for each in command.params if each.param_type_name == "option"):
            kinds[each.opts[0]].add(
                (each.is_flag, "FILE" if each.metavar == "DIR" else each.metavar)
            )
    assert {flag: found for flag, found in kinds.items() if len(found) > 1} == {}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: str(path.relative_to(CHECKOUT)))
def test_a_page_links_to_what_exists_and_names_real_commands(path):
    text = path.read_text()
    prose = re.sub(r"(?ms)^```.*?^```|`[^`\n]*`", "", text)
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [
                re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in titles
            ]
    for line in re.findall(r"(?m)(?:^ *|`)bench-pipeline ([a-z][^`\n#|<\"']*)", text):
        words = shlex.split(line.rstrip("\\ ").replace("[", " ").replace("]", " "))
        command = COMMANDS.get(words[0]) or COMMANDS[" ".join(words[:2])]
        flags = {flag for each in command.params for flag in each.opts}
        assert {word for word in words if word.startswith("--")} <= {*flags, "--help"}, line


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\]\((docs/[\w-]+\.md)", (CHECKOUT / "README.md").read_text()))
    assert {f"docs/{path.name}" for path in CHECKOUT.glob("docs/*.md")} == listed
