function match_grain_orders(orders) {
  const line = [];
  const trades = [];
  orders.forEach(([side, price, quantity], number) => {
    const arriving = { side, price, quantity, number };
    while (arriving.quantity > 0) {
      const others = line.filter((order) => order.side !== side);
      if (others.length === 0) break;
      const prices = others.map((order) => order.price);
      const bestPrice = side === 1 ? Math.min(...prices) : Math.max(...prices);
      const best = others.find((order) => order.price === bestPrice);
      const [buyer, seller] = side === 1 ? [arriving, best] : [best, arriving];
      if (buyer.price < seller.price) break;
      const traded = Math.min(buyer.quantity, seller.quantity);
      trades.push([buyer.number, seller.number, bestPrice, traded]);
      buyer.quantity -= traded;
      seller.quantity -= traded;
      line.splice(line.indexOf(best), 1);
      if (best.quantity > 0) line.push(best);
    }
    if (arriving.quantity > 0) line.push(arriving);
  });
  return trades;
}
