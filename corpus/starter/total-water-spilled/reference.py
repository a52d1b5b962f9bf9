def total_water_spilled(capacity: int, changes: list[int]) -> int:
    level = spilled = 0
    for change in changes:
        level = max(0, level + change)
        if level > capacity:
            spilled += level - capacity
            level = capacity
    return spilled
