def cheapest_power_plan(
    prices: list[int], fuel: int, startup: int, shortest: int, longest: int, rest: int
) -> int:
    hours = len(prices)
    # best[hour] is the cost from that hour onward when the generator is free to start.
    best = [0] * (hours + 1)
    for hour in reversed(range(hours)):
        best[hour] = prices[hour] + best[hour + 1]
        for stop in range(hour + shortest, min(hour + longest, hours) + 1):
            resume = min(stop + rest, hours)
            cost = startup + fuel * (stop - hour) + sum(prices[stop:resume]) + best[resume]
            best[hour] = min(best[hour], cost)
    return best[0]
