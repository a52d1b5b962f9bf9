"""Nightly code-generation benchmarks with sandboxed verdicts and honest ranks.

The public surface is the command line, bench.toml, the file formats, the table columns, the
Dagster asset keys and the names exported here. Every other module is private.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from bench_pipeline.errors import BenchError, InputError

if TYPE_CHECKING:
    from bench_pipeline.routing.cascade import Step
    from bench_pipeline.routing.policies import Choice
    from bench_pipeline.routing.router import Router
    from bench_pipeline.routing.selector import NoChoiceError

__version__ = "0.1.0"

__all__ = ["BenchError", "Choice", "InputError", "NoChoiceError", "Router", "Step", "__version__"]

# Imported when first used, because they bring NumPy and Arrow with them.
_LAZY = {"Choice": "policies", "NoChoiceError": "selector", "Router": "router", "Step": "cascade"}


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.routing.{_LAZY[name]}"), name)
