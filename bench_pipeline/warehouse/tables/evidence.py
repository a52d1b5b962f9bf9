"""The tables of registration."""
