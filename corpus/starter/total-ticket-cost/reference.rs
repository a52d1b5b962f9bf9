fn total_ticket_cost(adults: i64, children: i64) -> i64 {
    12 * adults + 7 * children
}
