"""A board as static pages."""
