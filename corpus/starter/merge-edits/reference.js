function merge_edits(text, spans, replacements) {
  const covers = (edit, position) => edit.a <= position && position < edit.b;
  const splits = (edit, other) => edit.a === edit.b && other.a < edit.a && edit.a < other.b;
  const clashes = (x, y) =>
    (x.a === y.a && x.b === y.b && x.replacement === y.replacement) ||
    [...text].some((_, position) => covers(x, position) && covers(y, position)) ||
    splits(x, y) ||
    splits(y, x);
  const accepted = [];
  spans.forEach(([a, b], i) => {
    const edit = { a, b, replacement: replacements[i] };
    if (!accepted.some((other) => clashes(edit, other))) accepted.push(edit);
  });
  let result = "";
  for (let position = 0; position <= text.length; position++) {
    for (const edit of accepted) {
      if (edit.a === position && edit.b === position) result += edit.replacement;
    }
    const covering = accepted.find((edit) => covers(edit, position));
    if (!covering) result += text.charAt(position);
    else if (covering.a === position) result += covering.replacement;
  }
  return result;
}
