def price_per_person(bill: float, tip: float, people: int) -> float:
    return (bill + tip) / people
