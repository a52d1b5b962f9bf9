"""Scripts that run in the sandbox, each alone."""
