function expected_dice_winnings(faces, rolls, fee) {
  // worth[pot][side] is the game's value just after `side` came up; the extra side means no roll.
  const sides = [...faces, null];
  const table = (made, entry) =>
    Array.from({ length: 20 * made + 1 }, (_, pot) => sides.map((last) => entry(pot, last)));
  let worth = table(rolls, (pot) => pot);
  for (let made = rolls - 1; made >= 0; made--) {
    const later = worth;
    worth = table(made, (pot, last) => {
      let rolling = -fee;
      faces.forEach((face, side) => {
        if (face !== last) rolling += later[pot + face][side] / faces.length;
      });
      return Math.max(pot, rolling);
    });
  }
  return worth[0][faces.length];
}
