import pytest

from bench_pipeline_tests.support.grading import grader_for


@pytest.fixture(scope="module")
def local():
    with grader_for("local") as opened:
        yield opened
