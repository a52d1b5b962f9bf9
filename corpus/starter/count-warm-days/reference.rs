fn count_warm_days(temperatures: Vec<i64>, threshold: i64) -> i64 {
    temperatures.iter().filter(|&&t| t > threshold).count() as i64
}
