fn is_within_budget(prices: Vec<i64>, budget: i64) -> bool {
    prices.iter().sum::<i64>() <= budget
}
