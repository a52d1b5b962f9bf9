function is_within_budget(prices, budget) {
  return prices.reduce((left, price) => left - price, budget) >= 0;
}
