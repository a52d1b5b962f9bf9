def final_square(rolls: list[int], goal: int, traps: list[int]) -> int:
    square = 0
    for roll in rolls:
        square = goal - abs(goal - square - roll)
        if square == goal:
            break
        if square in traps:
            square = 0
    return square
