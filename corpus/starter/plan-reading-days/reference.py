from functools import cache
from itertools import accumulate


def plan_reading_days(chapters: list[int], days: int) -> list[int]:
    total = len(chapters)
    if total < days:
        return []
    before = [0, *accumulate(chapters)]

    # The best (roughness, plan) when today covers chapters[start:stop] and `left` days follow.
    @cache
    def best(start: int, stop: int, left: int) -> tuple[int, list[int]]:
        if left == 0:
            return 0, [stop - start]
        today = before[stop] - before[start]
        options = []
        for following in next_stops(stop, left):
            roughness, plan = best(stop, following, left - 1)
            roughness += abs(before[following] - before[stop] - today)
            options.append((roughness, [stop - start, *plan]))
        return min(options)

    def next_stops(start: int, left: int) -> range:
        return range(total if left == 1 else start + 1, total - left + 2)

    return min(best(0, stop, days - 1) for stop in next_stops(0, days))[1]
