function worst_cable_cuts(people, cables, plants) {
  const powered = (intact) => {
    const parent = [...people.keys()];
    const root = (village) => (parent[village] === village ? village : root(parent[village]));
    for (const [a, b] of intact) parent[root(a)] = root(b);
    return people.map((_, village) => plants.some((plant) => root(plant) === root(village)));
  };
  const before = powered(cables);
  let worst = [];
  for (let i = 0; i < cables.length; i++) {
    for (let j = i + 1; j < cables.length; j++) {
      const after = powered(cables.filter((_, k) => k !== i && k !== j));
      const damage = people.filter((_, v) => before[v] && !after[v]).reduce((a, b) => a + b, 0);
      if (worst.length === 0 || damage > worst[0]) worst = [damage, i, j];
    }
  }
  return worst;
}
