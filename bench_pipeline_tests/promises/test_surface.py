"""What was released is kept for good. surface.txt lists it, and only ever gains lines."""

from pathlib import Path

import bench_pipeline
from bench_pipeline.orchestration.build import build_definitions
from bench_pipeline.project import Project
from bench_pipeline.tables.catalog import TABLES
from bench_pipeline_tests.support.needs import CHECKOUT
from docs import generate


def surface():
    for name, command in generate.commands():
        yield f"command {name}"
        yield from (f"flag {name} {o}" for each in command.params for o in each.opts if "--" in o)
    for header, model in generate.setting_tables():
        yield from (f"setting {header} {key}" for key in generate.keys_of(model))
    for name, table in TABLES.items():
        yield from (f"column {name} {c.name} {generate.sql_type(c.type)}" for c in table.columns)
    specs = build_definitions(Project.load(CHECKOUT)).resolve_all_asset_specs()
    yield from (f"asset {spec.key.to_user_string()}" for spec in specs)
    yield from (f"python {name}" for name in bench_pipeline.__all__)


def test_nothing_that_was_released_is_gone_and_nothing_new_is_unlisted():
    released, now = (
        set(Path(__file__).with_name("surface.txt").read_text().splitlines()),
        {*surface()},
    )
    assert released - now == set(), "programs depend on these, so put them back"
    assert now - released == set(), "add these lines to surface.txt"
