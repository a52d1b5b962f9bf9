"""Writing, importing and checking problems."""
