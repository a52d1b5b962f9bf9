fn price_per_person(bill: f64, tip: f64, people: i64) -> f64 {
    (bill + tip) / people as f64
}
