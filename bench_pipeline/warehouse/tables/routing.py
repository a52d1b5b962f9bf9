"""The tables of the router."""
