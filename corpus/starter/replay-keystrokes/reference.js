function replay_keystrokes(keystrokes) {
  const keys = keystrokes
    .split("^")
    .map((part, i) => (i % 2 === 1 ? part.toUpperCase() : part))
    .join("");
  return [...keys].reduce((text, key) => (key === "<" ? text.slice(0, -1) : text + key), "");
}
