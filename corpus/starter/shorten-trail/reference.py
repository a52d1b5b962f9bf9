def shorten_trail(parts: list[str], width: int) -> str:
    trail = "/".join(parts)
    for kept_from in range(2, len(parts)):
        if len(trail) <= width:
            break
        trail = "/".join([parts[0], "..", *parts[kept_from:]])
    return trail
