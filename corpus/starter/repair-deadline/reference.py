DAY = 1440


def repair_deadline(arrival: int, effort: int, shifts: list[list[int]], holidays: list[int]) -> int:
    same_day: set[int] = set()
    next_day: set[int] = set()
    for begin, finish in shifts:
        if begin < finish:
            same_day.update(range(begin, finish))
        else:
            same_day.update(range(begin, DAY))
            next_day.update(range(finish))
    ordinary = len(same_day | next_day)
    last_irregular = max([arrival // DAY, *holidays]) + 1
    day = arrival // DAY
    while True:
        if day > last_irregular:
            skipped = (effort - 1) // ordinary
            day += skipped
            effort -= skipped * ordinary
        staffed = set() if day in holidays else set(same_day)
        if day > 0 and day - 1 not in holidays:
            staffed |= next_day
        minutes = sorted(minute for minute in staffed if day * DAY + minute >= arrival)
        if effort <= len(minutes):
            return day * DAY + minutes[effort - 1] + 1
        effort -= len(minutes)
        day += 1
