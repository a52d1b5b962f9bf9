"""What some tests need from the machine. Without it they skip, unless it is required.

A fast run skips every test that needs more than Python and the local sandbox.
"""

import os
import shutil
from functools import cache
from pathlib import Path

import pytest

from bench_pipeline.config.sandbox import Sandbox
from bench_pipeline.errors import BenchError
from bench_pipeline.languages.registry import Languages
from bench_pipeline.verification.backends import working_backend

CHECKOUT = Path(__file__).parents[2]
ISOLATED = ["local", "docker", "landlock"]
is_fast_run = False


def _not_in_a_fast_run(name):
    if is_fast_run and name not in ("python", "local", "none"):
        pytest.skip(f"`make test` runs the tests that need {name}")


def lacking(name, reason):
    if name in os.environ.get("BENCH_PIPELINE_TEST_REQUIRE", "").split(","):
        pytest.fail(f"{name} is required, but {reason}")
    pytest.skip(reason)


@cache
def _sandbox_fault(name):
    try:
        working_backend(Languages({})["python"], Sandbox(backend=name))[1].close()
    except BenchError as error:
        return str(error)
    return None


def need_sandbox(name):
    _not_in_a_fast_run(name)
    if fault := _sandbox_fault(name):
        lacking(name, fault)
    return name


def need_program(name):
    _not_in_a_fast_run(name)
    return shutil.which(name) or lacking(name, f"{name} is not on the PATH")


def public_data():
    _not_in_a_fast_run("data")
    if not (folder := os.environ.get("BENCH_PIPELINE_TEST_DATA")):
        lacking("data", "BENCH_PIPELINE_TEST_DATA does not name the folder of public data")
    return Path(folder)


def need_language(name):
    _not_in_a_fast_run(name)
    language = Languages({})[name]
    try:
        language.toolchain()
    except BenchError as error:
        lacking(name, str(error))
    return language
