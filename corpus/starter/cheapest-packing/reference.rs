fn cheapest_packing(text: String, reach: i64) -> i64 {
    let letters = text.as_bytes();
    let size = letters.len();
    let mut best = vec![i64::MAX; size + 1];
    best[0] = 0;
    for start in 0..size {
        let so_far = best[start];
        let mut offer = |stop: usize, cost: i64| best[stop] = best[stop].min(so_far + cost);
        for count in 1..=(size - start).min(5) {
            offer(start + count, count as i64 + 1);
        }
        for back in 1..=start.min(reach as usize) {
            if (0..back).all(|i| letters.get(start + i) == Some(&letters[start - 1 - i])) {
                offer(start + back, 2);
            }
            for last in (start..size).take_while(|&i| letters[i] == letters[i - back]) {
                offer(last + 1, 3);
            }
        }
    }
    best[size]
}
