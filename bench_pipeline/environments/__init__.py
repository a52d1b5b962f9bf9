"""Python packages for answers and tests: named by a suite, locked, and built once."""
