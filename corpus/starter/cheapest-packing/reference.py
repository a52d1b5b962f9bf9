def cheapest_packing(text: str, reach: int) -> int:
    size = len(text)
    best = [0] * (size + 1)
    for start in reversed(range(size)):
        costs = [1 + n + best[start + n] for n in range(1, min(5, size - start) + 1)]
        for back in range(1, min(reach, start) + 1):
            if text.startswith(text[start - back : start][::-1], start):
                costs.append(2 + best[start + back])
            stop = start
            while stop < size and text[stop] == text[stop - back]:
                stop += 1
                costs.append(3 + best[stop])
        best[start] = min(costs)
    return best[0]
