def shout_text(text: str) -> str:
    return text.upper() + "!"
