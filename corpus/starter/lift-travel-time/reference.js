function lift_travel_time(floors) {
  const moves = floors.map((floor, i) => floor - (floors[i - 1] ?? 0)).filter((move) => move !== 0);
  return moves.reduce((total, move, i) => {
    const turning = i > 0 && Math.sign(move) !== Math.sign(moves[i - 1]);
    return total + Math.abs(move) * (move > 0 ? 3 : 2) + 5 + (turning ? 4 : 0);
  }, 0);
}
