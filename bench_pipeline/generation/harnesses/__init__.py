"""What a model is told, and how its replies become an answer."""
