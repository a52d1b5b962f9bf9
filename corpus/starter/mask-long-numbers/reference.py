import re


def mask_long_numbers(text: str) -> str:
    return re.sub(r"[0-9]{5,}", lambda found: "*" * (len(found[0]) - 2) + found[0][-2:], text)
