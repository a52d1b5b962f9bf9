"""The judge's code that runs inside a sandbox. Standard library only."""
