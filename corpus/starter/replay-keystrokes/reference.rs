fn replay_keystrokes(keystrokes: String) -> String {
    let mut text = String::new();
    let mut capitals = false;
    for key in keystrokes.chars() {
        match key {
            '^' => capitals = !capitals,
            '<' => {
                text.pop();
            }
            _ if capitals => text.push(key.to_ascii_uppercase()),
            _ => text.push(key),
        }
    }
    text
}
