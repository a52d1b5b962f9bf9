def needle_positions(targets: list[float], step_limit: float) -> list[float]:
    position = 0.0
    positions = []
    for target in targets:
        position += max(-step_limit, min(step_limit, (target - position) / 2))
        positions.append(position)
    return positions
