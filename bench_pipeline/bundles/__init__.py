"""A night's evidence as a folder that anyone can audit."""
