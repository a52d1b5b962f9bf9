function rank_league(teams, games) {
  const results = games.flatMap(([a, b, goalsA, goalsB]) => [
    { team: a, opponent: b, margin: goalsA - goalsB },
    { team: b, opponent: a, margin: goalsB - goalsA },
  ]);
  const tally = (team, score) =>
    results.reduce((sum, result) => sum + (result.team === team ? score(result) : 0), 0);
  const difference = (team) => tally(team, ({ margin }) => margin);
  const compare = (a, b, group) => {
    const points = (team) =>
      tally(team, ({ opponent, margin }) => {
        if (!group.includes(opponent) || margin < 0) return 0;
        return margin > 0 ? 3 : 1;
      });
    if (points(a) !== points(b)) return points(b) - points(a);
    const level = group.filter((team) => points(team) === points(a));
    if (level.length < group.length) return compare(a, b, level);
    return difference(b) - difference(a) || a - b;
  };
  const everyone = [...Array(teams).keys()];
  return [...everyone].sort((a, b) => compare(a, b, everyone));
}
