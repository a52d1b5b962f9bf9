"""Importing this readies a process to be forked for nights. It opens nothing."""

import gc
from importlib import import_module

from bench_pipeline_tests.support import memos

for name in (
    "bench_pipeline.cli.main",
    "bench_pipeline.generation.providers.clients",
    "bench_pipeline.orchestration.build",
    "bench_pipeline.orchestration.in_process",
    "dagster._core.storage.sqlite_storage",
    "genai_prices.data",
    "openai.resources.chat",
    "pandas",
    "pyarrow.dataset",
    "pydantic_ai.models.openai",
    "upath.core",
):
    import_module(name)
memos.remember()
memos.migrations()
gc.freeze()
