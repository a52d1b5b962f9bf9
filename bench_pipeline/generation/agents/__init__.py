"""Agent programs: their workspace, and what they report."""
