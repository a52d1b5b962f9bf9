def total_ticket_cost(adults: int, children: int) -> int:
    return 12 * adults + 7 * children
