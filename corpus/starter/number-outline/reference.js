function number_outline(depths) {
  const labels = [];
  const children = new Map();
  depths.forEach((depth, i) => {
    let parent = i - 1;
    while (parent >= 0 && depths[parent] >= depth) parent--;
    const position = (children.get(parent) ?? 0) + 1;
    children.set(parent, position);
    labels.push(parent < 0 ? `${position}` : `${labels[parent]}.${position}`);
  });
  return labels;
}
