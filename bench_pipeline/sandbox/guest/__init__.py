"""The sandbox's code that runs inside it. Standard library only."""
