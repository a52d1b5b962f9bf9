"""Declared tables, their Parquet storage and the DuckDB copy."""
