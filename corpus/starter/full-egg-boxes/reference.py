def full_egg_boxes(eggs: int) -> int:
    return eggs // 6
