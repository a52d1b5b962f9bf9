fn find_lockout(seconds: Vec<i64>, succeeded: Vec<bool>, period: i64) -> Option<i64> {
    seconds
        .windows(3)
        .zip(succeeded.windows(3))
        .find(|(times, results)| !results.contains(&true) && times[2] - times[0] <= period)
        .map(|(times, _)| times[2])
}
