fn merge_edits(text: String, spans: Vec<Vec<i64>>, replacements: Vec<String>) -> String {
    let mut accepted: Vec<(usize, usize, String)> = Vec::new();
    for (span, replacement) in spans.iter().zip(replacements) {
        let edit = (span[0] as usize, span[1] as usize, replacement);
        let conflicts = accepted.iter().any(|&(a, b, _)| edit.0 < b && a < edit.1);
        if !conflicts && !accepted.contains(&edit) {
            accepted.push(edit);
        }
    }
    accepted.sort_by_key(|&(start, stop, _)| (start, stop));
    let mut result = text;
    for (start, stop, replacement) in accepted.into_iter().rev() {
        result.replace_range(start..stop, &replacement);
    }
    result
}
