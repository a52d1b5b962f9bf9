fn keep_short_words(words: Vec<String>, limit: i64) -> Vec<String> {
    words
        .into_iter()
        .filter(|word| word.len() as i64 <= limit)
        .collect()
}
