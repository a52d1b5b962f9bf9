def is_comment_line(line: str) -> bool:
    return line.startswith("#")
