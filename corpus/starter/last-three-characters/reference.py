def last_three_characters(text: str) -> str:
    return text[-3:]
