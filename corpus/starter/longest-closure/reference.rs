fn longest_closure(open_days: Vec<bool>) -> i64 {
    if !open_days.contains(&true) {
        return -1;
    }
    let twice = open_days.repeat(2);
    twice
        .split(|&open| open)
        .map(|closed| closed.len() as i64)
        .max()
        .unwrap_or(0)
}
