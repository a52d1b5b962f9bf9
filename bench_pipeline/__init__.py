"""Nightly code-generation benchmarks with sandboxed verdicts and honest ranks.

The public surface is the command line, bench.toml, the file formats, the table columns, the
Dagster asset keys and the names exported here. Every other module is private.
"""

__version__ = "0.1.0"

__all__ = ["__version__"]
