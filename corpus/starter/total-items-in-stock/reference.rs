fn total_items_in_stock(stock: std::collections::HashMap<String, i64>) -> i64 {
    stock.values().sum()
}
