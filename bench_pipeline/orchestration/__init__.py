"""Dagster definitions. An asset reads, calls one domain function and reports on it."""
