def elimination_order(candidates: int, ballots: list[list[int]]) -> list[int]:
    history: dict[int, list[int]] = {candidate: [] for candidate in range(candidates)}
    order = []
    while history:
        for votes in history.values():
            votes.insert(0, 0)
        for ballot in ballots:
            choice = next((candidate for candidate in ballot if candidate in history), None)
            if choice is not None:
                history[choice][0] += 1
        loser = min(history, key=lambda candidate: (history[candidate], -candidate))
        order.append(loser)
        del history[loser]
    return order
