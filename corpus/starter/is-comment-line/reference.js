function is_comment_line(line) {
  return line[0] === "#";
}
