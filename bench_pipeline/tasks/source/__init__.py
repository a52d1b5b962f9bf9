"""Functions and programs: the answer is one file, and its language knows how to check it."""
