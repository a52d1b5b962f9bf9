fn total_overtime(hours: Vec<i64>) -> i64 {
    hours.iter().map(|worked| (worked - 8).max(0)).sum()
}
