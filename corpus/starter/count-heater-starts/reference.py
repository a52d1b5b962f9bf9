def count_heater_starts(temperatures: list[int], low: int, high: int) -> int:
    running = False
    starts = 0
    for temperature in temperatures:
        if temperature < low and not running:
            running = True
            starts += 1
        elif temperature > high:
            running = False
    return starts
