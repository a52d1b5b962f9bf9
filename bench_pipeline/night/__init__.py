"""A night's stages in order, and all reading and writing of its tables. Start at order.py."""
