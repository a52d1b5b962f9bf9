fn earliest_ferry_arrival(islands: i64, ferries: Vec<Vec<i64>>, transfer: i64) -> Option<i64> {
    let mut arrival: Vec<Option<i64>> = vec![None; islands as usize];
    arrival[0] = Some(0);
    for _ in 1..islands {
        for ferry in &ferries {
            let (origin, destination) = (ferry[0] as usize, ferry[1] as usize);
            let (first, period, duration) = (ferry[2], ferry[3], ferry[4]);
            let Some(landed) = arrival[origin] else {
                continue;
            };
            let ready = if origin == 0 { 0 } else { landed + transfer };
            let missed = ((ready - first).max(0) + period - 1) / period;
            let minute = first + missed * period + duration;
            arrival[destination] = Some(arrival[destination].map_or(minute, |m| m.min(minute)));
        }
    }
    arrival[islands as usize - 1]
}
