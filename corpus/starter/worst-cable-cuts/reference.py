from itertools import combinations


def worst_cable_cuts(people: list[int], cables: list[list[int]], plants: list[int]) -> list[int]:
    def supplied(cut: tuple[int, ...]) -> int:
        powered = set(plants)
        pending = list(powered)
        while pending:
            village = pending.pop()
            for position, ends in enumerate(cables):
                if position not in cut and village in ends:
                    pending.extend(set(ends) - powered)
                    powered.update(ends)
        return sum(people[village] for village in powered)

    if len(cables) < 2:
        return []
    cut = min(combinations(range(len(cables)), 2), key=supplied)
    return [supplied(()) - supplied(cut), *cut]
