"""What some tests need from the machine. Without it they skip, unless it is required."""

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
ISOLATED = ["local", "docker"]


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
    if fault := _sandbox_fault(name):
        lacking(name, fault)
    return name


def need_program(name):
    return shutil.which(name) or lacking(name, f"{name} is not on the PATH")


def public_data():
    if not (folder := os.environ.get("BENCH_PIPELINE_TEST_DATA")):
        lacking("data", "BENCH_PIPELINE_TEST_DATA does not name the folder of public data")
    return Path(folder)


def need_language(name):
    language = Languages({})[name]
    try:
        language.toolchain()
    except BenchError as error:
        lacking(name, str(error))
    return language
