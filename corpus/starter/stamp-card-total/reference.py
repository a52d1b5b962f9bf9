def stamp_card_total(prices: list[int], needed: int) -> int:
    stamps = paid = 0
    for price in prices:
        if stamps == needed:
            stamps = 0
        else:
            paid += price
            if price >= 3:
                stamps += 1
    return paid
