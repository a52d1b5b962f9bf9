def number_outline(depths: list[int]) -> list[str]:
    counters: list[int] = []
    labels = []
    for depth in depths:
        counters = [*counters, 0][:depth]
        counters[-1] += 1
        labels.append(".".join(map(str, counters)))
    return labels
