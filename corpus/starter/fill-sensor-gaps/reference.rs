fn fill_sensor_gaps(readings: Vec<Option<i64>>, longest: i64) -> Vec<Option<i64>> {
    let mut filled = readings.clone();
    for (position, &reading) in readings.iter().enumerate() {
        let gap = readings[position + 1..]
            .iter()
            .take_while(|later| later.is_none())
            .count();
        if reading.is_some() && gap as i64 <= longest {
            filled[position..=position + gap].fill(reading);
        }
    }
    filled
}
