"""Results that were graded elsewhere, read as people and other tools save them."""
