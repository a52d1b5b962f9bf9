"""News in the nightly results: what changed, who pulled ahead, and what broke."""
