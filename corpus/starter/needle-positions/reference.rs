fn needle_positions(targets: Vec<f64>, step_limit: f64) -> Vec<f64> {
    let mut position = 0.0;
    let mut positions = Vec::new();
    for target in targets {
        position += f64::clamp((target - position) / 2.0, -step_limit, step_limit);
        positions.push(position);
    }
    positions
}
