def total_items_in_stock(stock: dict[str, int]) -> int:
    return sum(stock.values())
