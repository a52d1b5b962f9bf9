function wrap_in_brackets(text) {
  return `[${text}]`;
}
