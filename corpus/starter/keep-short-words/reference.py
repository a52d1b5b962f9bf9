def keep_short_words(words: list[str], limit: int) -> list[str]:
    return [word for word in words if len(word) <= limit]
