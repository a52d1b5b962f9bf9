function cheapest_power_plan(prices, fuel, startup, shortest, longest, rest) {
  // A key k > 0 means running for k hours; k < 0 means off for -k hours, capped at `rest`.
  let costs = new Map([[-rest, 0]]);
  for (const price of prices) {
    const next = new Map();
    const offer = (key, cost) => next.set(key, Math.min(next.get(key) ?? Infinity, cost));
    for (const [key, cost] of costs) {
      if (key < 0) offer(Math.max(key - 1, -rest), cost + price);
      if (key === -rest) offer(1, cost + startup + fuel);
      if (key > 0 && key < longest) offer(key + 1, cost + fuel);
      if (key >= shortest) offer(-1, cost + price);
    }
    costs = next;
  }
  const complete = [...costs].filter(([key]) => key < 0 || key >= shortest);
  return Math.min(...complete.map(([, cost]) => cost));
}
