function shorten_trail(parts, width) {
  const options = [parts.join("/")];
  for (let replaced = 1; replaced <= parts.length - 2; replaced++) {
    const shortened = [...parts];
    shortened.splice(1, replaced, "..");
    options.push(shortened.join("/"));
  }
  return options.find((option) => option.length <= width) ?? options[options.length - 1];
}
