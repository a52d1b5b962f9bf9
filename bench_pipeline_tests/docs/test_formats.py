"""docs/formats.md describes all that the code accepts."""

from typing import get_args

from bench_pipeline.languages.diagnostics import CATCH_ALL, CATEGORIES
from bench_pipeline.languages.profile import Category, Profile
from bench_pipeline.verification.integrity import FLAGS
from docs import generate


def test_every_key_is_described():
    lines = "\n".join(generate.formats_page()).split("\n")
    assert [each for each in lines if each.endswith("|  |")] == []


def test_every_category_and_flag_that_a_profile_can_name_is_described():
    assert {*get_args(Category), CATCH_ALL[1]} == set(CATEGORIES)
    flags, _ = get_args(Profile.model_fields["flags"].annotation)
    assert set(get_args(flags)) <= set(FLAGS)
