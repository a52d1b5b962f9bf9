fn elimination_order(candidates: i64, ballots: Vec<Vec<i64>>) -> Vec<i64> {
    let mut remaining: Vec<i64> = (0..candidates).rev().collect();
    let mut order = Vec::new();
    while !remaining.is_empty() {
        let mut votes = vec![0; candidates as usize];
        for ballot in &ballots {
            if let Some(&choice) = ballot.iter().find(|c| remaining.contains(c)) {
                votes[choice as usize] += 1;
            }
        }
        // The sort is stable, so ties keep the order that the earlier rounds gave them.
        remaining.sort_by_key(|&candidate| votes[candidate as usize]);
        order.push(remaining.remove(0));
    }
    order
}
