def lift_travel_time(floors: list[int]) -> int:
    current = previous_move = seconds = 0
    for floor in floors:
        move = floor - current
        if move == 0:
            continue
        seconds += 5 + (3 * move if move > 0 else -2 * move)
        if move * previous_move < 0:
            seconds += 4
        current, previous_move = floor, move
    return seconds
