def seats_left(capacity: int, bookings: list[int]) -> int:
    return max(0, capacity - sum(bookings))
