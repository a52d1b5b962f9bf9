import heapq


def earliest_ferry_arrival(islands: int, ferries: list[list[int]], transfer: int) -> int | None:
    frontier = [(0, 0)]
    settled = set()
    while frontier:
        minute, island = heapq.heappop(frontier)
        if island == islands - 1:
            return minute
        if island in settled:
            continue
        settled.add(island)
        ready = 0 if island == 0 else minute + transfer
        for origin, destination, first, period, duration in ferries:
            if origin == island:
                departure = first if ready <= first else ready + (first - ready) % period
                heapq.heappush(frontier, (departure + duration, destination))
    return None
