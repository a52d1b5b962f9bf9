function replay_cache(capacity, lifetime, requests) {
  let items = [];
  return requests.map(([time, key, size], order) => {
    items = items.filter((item) => item.expiry > time);
    const held = items.find((item) => item.key === key);
    if (held) {
      held.hits++;
      return true;
    }
    if (size > capacity) return false;
    items.sort((a, b) => a.hits - b.hits || b.size - a.size || a.order - b.order);
    let free = items.reduce((room, item) => room - item.size, capacity);
    while (free < size) free += items.shift().size;
    items.push({ key, size, order, hits: 0, expiry: time + lifetime });
    return false;
  });
}
