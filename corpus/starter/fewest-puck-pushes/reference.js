function fewest_puck_pushes(rink) {
  // A position is the whole rink as one string, walled in with rock, plus the puck's offset in it.
  const width = rink[0].length + 1;
  const wall = "#".repeat(width);
  const board = wall + rink.map((row) => `${row}#`).join("") + wall;
  const seen = new Set();
  let layer = [[board, board.indexOf("S")]];
  for (let pushes = 1; layer.length > 0; pushes++) {
    const next = [];
    for (const [cells, from] of layer) {
      for (const step of [1, -1, width, -width]) {
        let hit = from + step;
        while (!"#*".includes(cells[hit])) hit += step;
        const puck = hit - step;
        if (cells[puck] === "G") return pushes;
        const left = cells[hit] === "*" ? "." : "#";
        const after = cells.slice(0, hit) + left + cells.slice(hit + 1);
        if (!seen.has(after + puck)) {
          seen.add(after + puck);
          next.push([after, puck]);
        }
      }
    }
    layer = next;
  }
  return -1;
}
