"""A new test for a reported bug."""
