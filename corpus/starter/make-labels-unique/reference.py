def make_labels_unique(labels: list[str]) -> list[str]:
    given: list[str] = []
    for label in labels:
        candidate = label
        number = 2
        while candidate in given:
            candidate = f"{label}-{number}"
            number += 1
        given.append(candidate)
    return given
