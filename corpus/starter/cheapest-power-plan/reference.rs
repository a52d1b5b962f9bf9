fn cheapest_power_plan(
    prices: Vec<i64>,
    fuel: i64,
    startup: i64,
    shortest: i64,
    longest: i64,
    rest: i64,
) -> i64 {
    let hours = prices.len();
    // best[hour] is the cost from that hour onward when the generator is free to start.
    let mut best = vec![0; hours + 1];
    for hour in (0..hours).rev() {
        best[hour] = prices[hour] + best[hour + 1];
        for run in shortest..=longest.min((hours - hour) as i64) {
            let stop = hour + run as usize;
            let resume = hours.min(stop + rest as usize);
            let resting: i64 = prices[stop..resume].iter().sum();
            best[hour] = best[hour].min(startup + fuel * run + resting + best[resume]);
        }
    }
    best[0]
}
