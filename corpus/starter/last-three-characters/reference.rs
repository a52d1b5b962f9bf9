fn last_three_characters(text: String) -> String {
    text[text.len().saturating_sub(3)..].to_string()
}
