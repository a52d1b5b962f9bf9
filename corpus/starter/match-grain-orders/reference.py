def match_grain_orders(orders: list[list[int]]) -> list[list[int]]:
    left = [order[2] for order in orders]
    waiting: list[int] = []
    trades = []
    for number, (side, price, _) in enumerate(orders):
        offers = [
            other
            for other in waiting
            if orders[other][0] != side and side * orders[other][1] <= side * price
        ]
        for other in sorted(offers, key=lambda offer: side * orders[offer][1]):
            if left[number] == 0:
                break
            quantity = min(left[number], left[other])
            buyer, seller = (number, other) if side == 1 else (other, number)
            trades.append([buyer, seller, orders[other][1], quantity])
            left[number] -= quantity
            left[other] -= quantity
            waiting.remove(other)
            if left[other] > 0:
                waiting.append(other)
        if left[number] > 0:
            waiting.append(number)
    return trades
