function add_bonus_to_scores(scores, bonus) {
  return scores.map((score) => score + bonus);
}
