function area_under_tarps(tarps, colours) {
  const xs = tarps.flatMap(([x1, , x2]) => [x1, x2]).sort((a, b) => a - b);
  let area = 0;
  for (let i = 1; i < xs.length; i++) {
    const middle = (xs[i - 1] + xs[i]) / 2;
    const edges = tarps
      .filter(([x1, , x2]) => x1 < middle !== x2 < middle)
      .flatMap(([, y1, , y2, colour]) => [
        [Math.min(y1, y2), colour, 1],
        [Math.max(y1, y2), colour, -1],
      ])
      .sort((a, b) => a[0] - b[0]);
    const layers = new Map();
    edges.forEach(([y, colour, change], j) => {
      const present = [...layers.values()].filter((count) => count > 0).length;
      if (present === colours) area += (y - edges[j - 1][0]) * (xs[i] - xs[i - 1]);
      layers.set(colour, (layers.get(colour) ?? 0) + change);
    });
  }
  return area;
}
