fn shout_text(text: String) -> String {
    text.to_uppercase() + "!"
}
