fn count_bus_tickets(rides: Vec<i64>, validity: i64) -> i64 {
    let mut tickets = 0;
    let mut expiry = i64::MIN;
    for minute in rides {
        if minute >= expiry {
            tickets += 1;
            expiry = minute + validity;
        }
    }
    tickets
}
