def total_overtime(hours: list[int]) -> int:
    return sum(worked - 8 for worked in hours if worked > 8)
