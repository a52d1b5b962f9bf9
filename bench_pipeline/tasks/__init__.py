"""Task kinds: how a problem is posed, what an answer is, its check and its controls."""
