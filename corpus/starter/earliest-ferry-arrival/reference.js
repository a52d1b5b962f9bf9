function earliest_ferry_arrival(islands, ferries, transfer) {
  const arrival = Array(islands).fill(Infinity);
  arrival[0] = 0;
  for (let round = 1; round < islands; round++) {
    for (const [origin, destination, first, period, duration] of ferries) {
      const ready = origin === 0 ? 0 : arrival[origin] + transfer;
      const missed = Math.max(0, Math.ceil((ready - first) / period));
      arrival[destination] = Math.min(arrival[destination], first + missed * period + duration);
    }
  }
  return arrival[islands - 1] === Infinity ? null : arrival[islands - 1];
}
