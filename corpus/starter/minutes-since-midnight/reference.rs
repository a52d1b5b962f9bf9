fn minutes_since_midnight(hours: i64, minutes: i64) -> i64 {
    hours * 60 + minutes
}
