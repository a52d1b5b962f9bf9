def share_tip_jar(coins: int, hours: list[int]) -> list[int]:
    total = sum(hours)
    if total == 0:
        return [0] * len(hours)
    shares = [coins * worked // total for worked in hours]
    by_loss = sorted(range(len(hours)), key=lambda worker: -(coins * hours[worker] % total))
    for worker in by_loss[: coins - sum(shares)]:
        shares[worker] += 1
    return shares
