"""Which problems are held out, and the history of what was decided about them."""
