"""The tables as Parquet files, and their copy in DuckDB."""
