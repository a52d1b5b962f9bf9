from collections import deque


def fewest_puck_pushes(rink: list[str]) -> int:
    cells = {(r, c): cell for r, row in enumerate(rink) for c, cell in enumerate(row)}
    start = next(place for place, cell in cells.items() if cell == "S")
    piles = frozenset(place for place, cell in cells.items() if cell == "*")
    pushes = {(start, piles): 0}
    pending = deque(pushes)
    while pending:
        current = pending.popleft()
        place, piles = current
        if cells[place] == "G":
            return pushes[current]
        for down, right in ((1, 0), (-1, 0), (0, 1), (0, -1)):
            stop = place
            while True:
                ahead = (stop[0] + down, stop[1] + right)
                if cells.get(ahead, "#") == "#" or ahead in piles:
                    break
                stop = ahead
            following = (stop, piles - {ahead})
            if following not in pushes:
                pushes[following] = pushes[current] + 1
                pending.append(following)
    return -1
