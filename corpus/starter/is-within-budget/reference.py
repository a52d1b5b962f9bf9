def is_within_budget(prices: list[int], budget: int) -> bool:
    return sum(prices) <= budget
