"""Choosing an entry for a request, from what the benchmark measured."""
