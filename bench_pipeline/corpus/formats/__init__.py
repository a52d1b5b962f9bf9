"""A reader for each format of problems."""
