fn remove_zero_readings(readings: Vec<i64>) -> Vec<i64> {
    readings
        .into_iter()
        .filter(|&reading| reading != 0)
        .collect()
}
