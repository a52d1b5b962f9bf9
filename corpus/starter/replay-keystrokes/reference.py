def replay_keystrokes(keystrokes: str) -> str:
    typed: list[str] = []
    capitals = False
    for key in keystrokes:
        if key == "^":
            capitals = not capitals
        elif key == "<":
            if typed:
                typed.pop()
        else:
            typed.append(key.upper() if capitals else key)
    return "".join(typed)
