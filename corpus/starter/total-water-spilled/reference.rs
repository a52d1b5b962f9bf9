fn total_water_spilled(capacity: i64, changes: Vec<i64>) -> i64 {
    let (mut level, mut spilled) = (0, 0);
    for change in changes {
        spilled += (level + change - capacity).max(0);
        level = (level + change).clamp(0, capacity);
    }
    spilled
}
