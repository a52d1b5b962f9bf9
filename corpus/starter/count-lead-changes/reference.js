function count_lead_changes(points) {
  const score = { A: 0, B: 0 };
  const leaders = [];
  for (const team of points) {
    score[team]++;
    if (score.A !== score.B) leaders.push(score.A > score.B ? "A" : "B");
  }
  return leaders.filter((leader, i) => i > 0 && leader !== leaders[i - 1]).length;
}
