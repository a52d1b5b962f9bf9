def replace_slashes_with_dots(text: str) -> str:
    return text.replace("/", ".")
