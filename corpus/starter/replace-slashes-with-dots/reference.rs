fn replace_slashes_with_dots(text: String) -> String {
    text.replace('/', ".")
}
