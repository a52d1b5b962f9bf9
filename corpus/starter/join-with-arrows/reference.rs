fn join_with_arrows(stops: Vec<String>) -> String {
    stops.join(" -> ")
}
