def count_warm_days(temperatures: list[int], threshold: int) -> int:
    return sum(1 for temperature in temperatures if temperature > threshold)
