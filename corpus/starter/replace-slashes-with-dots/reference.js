function replace_slashes_with_dots(text) {
  return text.split("/").join(".");
}
