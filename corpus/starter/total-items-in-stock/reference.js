function total_items_in_stock(stock) {
  return Object.values(stock).reduce((total, quantity) => total + quantity, 0);
}
