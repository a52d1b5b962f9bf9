fn seats_left(capacity: i64, bookings: Vec<i64>) -> i64 {
    (capacity - bookings.iter().sum::<i64>()).max(0)
}
