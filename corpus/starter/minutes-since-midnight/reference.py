def minutes_since_midnight(hours: int, minutes: int) -> int:
    return hours * 60 + minutes
