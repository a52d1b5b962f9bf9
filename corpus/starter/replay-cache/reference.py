from dataclasses import dataclass


@dataclass
class Item:
    stored: int
    size: int
    hits: int = 0


def replay_cache(capacity: int, lifetime: int, requests: list[list[int]]) -> list[bool]:
    held: dict[int, Item] = {}
    outcomes = []
    for now, key, size in requests:
        held = {name: item for name, item in held.items() if now - item.stored < lifetime}
        outcomes.append(key in held)
        if key in held:
            held[key].hits += 1
        elif size <= capacity:
            while sum(item.size for item in held.values()) + size > capacity:
                del held[min(held, key=lambda name: (held[name].hits, -held[name].size))]
            held[key] = Item(now, size)
    return outcomes
