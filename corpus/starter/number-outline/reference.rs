fn number_outline(depths: Vec<i64>) -> Vec<String> {
    let mut counters: Vec<i64> = Vec::new();
    let mut labels = Vec::new();
    for depth in depths {
        counters.resize(depth as usize, 0);
        counters[depth as usize - 1] += 1;
        let parts: Vec<String> = counters.iter().map(i64::to_string).collect();
        labels.push(parts.join("."));
    }
    labels
}
