function score_streaks(shots) {
  let score = 0;
  for (const streak of shots.replaceAll("-", "").split("M")) {
    // Every streak but the first follows a miss, and before the first there is nothing to lose.
    if (score > 0) score--;
    score += streak.length < 2 ? streak.length : 3 * streak.length - 3;
  }
  return score;
}
