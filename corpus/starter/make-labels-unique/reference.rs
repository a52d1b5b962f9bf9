fn make_labels_unique(labels: Vec<String>) -> Vec<String> {
    let mut given = Vec::new();
    for label in labels {
        let mut candidate = label.clone();
        let mut number = 2;
        while given.contains(&candidate) {
            candidate = format!("{label}-{number}");
            number += 1;
        }
        given.push(candidate);
    }
    given
}
