fn wrap_in_brackets(text: String) -> String {
    format!("[{text}]")
}
