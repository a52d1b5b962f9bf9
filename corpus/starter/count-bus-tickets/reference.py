def count_bus_tickets(rides: list[int], validity: int) -> int:
    tickets = 0
    expiry = None
    for minute in rides:
        if expiry is None or minute >= expiry:
            tickets += 1
            expiry = minute + validity
    return tickets
