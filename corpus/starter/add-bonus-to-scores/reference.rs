fn add_bonus_to_scores(scores: Vec<i64>, bonus: i64) -> Vec<i64> {
    scores.iter().map(|score| score + bonus).collect()
}
