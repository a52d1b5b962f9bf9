"""Asking a model's provider for one reply."""
