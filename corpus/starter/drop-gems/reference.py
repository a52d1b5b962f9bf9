def sides(column: int, row: int) -> list[tuple[int, int]]:
    return [(column - 1, row), (column + 1, row), (column, row - 1), (column, row + 1)]


def cells_to_remove(well: list[str]) -> set[tuple[int, int]]:
    cells = {(c, r): gem for c, stack in enumerate(well) for r, gem in enumerate(stack)}
    grouped = set()
    for place, gem in cells.items():
        # Every member of a group of three or more has two like neighbours or touches one that has.
        alike = [side for side in sides(*place) if cells.get(side) == gem]
        if gem != "x" and len(alike) >= 2:
            grouped.update([place, *alike])
    return grouped | {side for place in grouped for side in sides(*place) if cells.get(side) == "x"}


def drop_gems(columns: int, gems: str, drops: list[int]) -> list[str]:
    well = [""] * columns
    for gem, column in zip(gems, drops, strict=True):
        well[column] += gem
        while removed := cells_to_remove(well):
            well = [
                "".join(kept for r, kept in enumerate(stack) if (c, r) not in removed)
                for c, stack in enumerate(well)
            ]
    return well
