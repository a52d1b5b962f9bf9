"""Dagster definitions, made from the stages of `night`."""
