function final_square(rolls, goal, traps) {
  let square = 0;
  for (const roll of rolls) {
    let direction = 1;
    for (let step = 0; step < roll; step++) {
      if (square === goal) direction = -1;
      square += direction;
    }
    if (square === goal) return goal;
    if (traps.includes(square)) square = 0;
  }
  return square;
}
