function evaluate_cells(cells) {
  const names = Object.keys(cells);
  const reaches = new Map(names.map((name) => [name, new Set(cells[name].match(/[a-z]+/g))]));
  for (const via of names) {
    for (const reached of reaches.values()) {
      if (reached.has(via)) reaches.get(via).forEach((name) => reached.add(name));
    }
  }
  // NaN stands for a missing or broken cell.
  const values = new Map();
  const valueOf = (name) => {
    if (!reaches.has(name) || reaches.get(name).has(name)) return NaN;
    if (!values.has(name)) {
      let total = 0;
      for (const term of cells[name].split(/(?=[+-])/)) {
        const [atom, fallback] = term.replace(/^[+-]/, "").split("?");
        let value = /^\d/.test(atom) ? Number(atom) : valueOf(atom);
        if (Number.isNaN(value) && fallback !== undefined) value = Number(fallback);
        total = term[0] === "-" ? total - value : total + value;
      }
      values.set(name, total);
    }
    return values.get(name);
  };
  return Object.fromEntries(
    names.map((name) => [name, valueOf(name)]).filter(([, value]) => !Number.isNaN(value)),
  );
}
