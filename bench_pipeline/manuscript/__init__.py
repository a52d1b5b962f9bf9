"""A night's manuscript, in Markdown and LaTeX, drawn from its public bundle."""
