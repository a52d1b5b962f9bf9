fn count_heater_starts(temperatures: Vec<i64>, low: i64, high: i64) -> i64 {
    let mut running = false;
    let mut starts = 0;
    for temperature in temperatures {
        if running {
            running = temperature <= high;
        } else if temperature < low {
            running = true;
            starts += 1;
        }
    }
    starts
}
