function make_labels_unique(labels) {
  const given = new Set();
  for (const label of labels) {
    let number = 2;
    while (given.has(`${label}-${number}`)) number++;
    given.add(given.has(label) ? `${label}-${number}` : label);
  }
  return [...given];
}
