fn area_under_tarps(tarps: Vec<Vec<i64>>, colours: i64) -> i64 {
    let edges = |axis: usize| {
        let mut values: Vec<i64> = tarps.iter().flat_map(|t| [t[axis], t[axis + 2]]).collect();
        values.sort();
        values
    };
    let spans = |a: i64, b: i64, strip: &[i64]| a.min(b) <= strip[0] && strip[1] <= a.max(b);
    let (xs, ys) = (edges(0), edges(1));
    let mut area = 0;
    for x in xs.windows(2) {
        for y in ys.windows(2) {
            let present: std::collections::HashSet<i64> = tarps
                .iter()
                .filter(|t| spans(t[0], t[2], x) && spans(t[1], t[3], y))
                .map(|t| t[4])
                .collect();
            if present.len() as i64 == colours {
                area += (x[1] - x[0]) * (y[1] - y[0]);
            }
        }
    }
    area
}
