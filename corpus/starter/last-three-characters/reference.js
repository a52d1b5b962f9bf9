function last_three_characters(text) {
  return text.substring(Math.max(0, text.length - 3));
}
