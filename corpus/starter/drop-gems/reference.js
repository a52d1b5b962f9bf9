function drop_gems(columns, gems, drops) {
  let well = Array.from({ length: columns }, () => []);
  const touching = ({ column, row }) =>
    [
      well[column - 1]?.[row],
      well[column + 1]?.[row],
      well[column][row - 1],
      well[column][row + 1],
    ].filter(Boolean);
  drops.forEach((column, i) => {
    well[column].push({ colour: gems[i], column });
    for (;;) {
      well.forEach((stack) => stack.forEach((gem, row) => (gem.row = row)));
      const removed = new Set();
      for (const gem of well.flat().filter(({ colour }) => colour !== "x")) {
        const group = new Set([gem]);
        for (const member of group) {
          for (const other of touching(member)) if (other.colour === gem.colour) group.add(other);
        }
        if (group.size < 3) continue;
        removed.add(gem);
        for (const other of touching(gem)) if (other.colour === "x") removed.add(other);
      }
      if (removed.size === 0) break;
      well = well.map((stack) => stack.filter((gem) => !removed.has(gem)));
    }
  });
  return well.map((stack) => stack.map((gem) => gem.colour).join(""));
}
