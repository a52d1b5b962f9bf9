def wrap_in_brackets(text: str) -> str:
    return "[" + text + "]"
