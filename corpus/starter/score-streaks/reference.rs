fn score_streaks(shots: String) -> i64 {
    let (mut score, mut streak) = (0, 0);
    for shot in shots.chars() {
        match shot {
            'H' => {
                streak += 1;
                score += streak.min(3);
            }
            'M' => {
                streak = 0;
                score = (score - 1).max(0);
            }
            _ => {}
        }
    }
    score
}
