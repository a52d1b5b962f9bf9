function needle_positions(targets, step_limit) {
  let position = 0;
  return targets.map((target) => {
    const distance = target - position;
    position += Math.sign(distance) * Math.min(Math.abs(distance) / 2, step_limit);
    return position;
  });
}
