"""A change to a project, judged by the project's own tests."""
