"""One typed view of a ranking, which everything public is drawn from."""
