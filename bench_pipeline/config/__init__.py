"""The settings in bench.toml, a module for each of its tables."""
