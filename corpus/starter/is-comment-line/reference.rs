fn is_comment_line(line: String) -> bool {
    line.starts_with('#')
}
