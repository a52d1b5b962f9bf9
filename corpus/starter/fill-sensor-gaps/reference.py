def fill_sensor_gaps(readings: list[int | None], longest: int) -> list[int | None]:
    filled = list(readings)
    start = 0
    while start < len(readings):
        stop = start
        while stop < len(readings) and readings[stop] is None:
            stop += 1
        if start > 0 and stop - start <= longest:
            for position in range(start, stop):
                filled[position] = readings[start - 1]
        start = stop + 1
    return filled
