def remove_zero_readings(readings: list[int]) -> list[int]:
    return [reading for reading in readings if reading != 0]
