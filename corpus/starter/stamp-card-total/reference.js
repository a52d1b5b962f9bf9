function stamp_card_total(prices, needed) {
  let missing = needed;
  let paid = 0;
  for (const price of prices) {
    if (missing === 0) {
      missing = needed;
      continue;
    }
    paid += price;
    if (price > 2) missing--;
  }
  return paid;
}
