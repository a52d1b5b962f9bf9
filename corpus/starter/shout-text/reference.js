function shout_text(text) {
  return `${text.toUpperCase()}!`;
}
