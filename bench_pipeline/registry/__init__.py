"""The signed log of what was declared before the results."""
