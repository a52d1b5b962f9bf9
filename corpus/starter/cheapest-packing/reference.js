function cheapest_packing(text, reach) {
  const cost = [0];
  for (let end = 1; end <= text.length; end++) {
    let best = Infinity;
    for (let begin = 0; begin < end; begin++) {
      const piece = [...text.slice(begin, end)];
      const furthest = Math.min(reach, begin);
      if (piece.length <= 5) best = Math.min(best, cost[begin] + piece.length + 1);
      if (piece.length <= furthest && piece.every((letter, i) => letter === text[begin - 1 - i])) {
        best = Math.min(best, cost[begin] + 2);
      }
      for (let distance = 1; distance <= furthest; distance++) {
        if (piece.every((letter, i) => letter === text[begin + i - distance])) {
          best = Math.min(best, cost[begin] + 3);
        }
      }
    }
    cost.push(best);
  }
  return cost[text.length];
}
