def merge_edits(text: str, spans: list[list[int]], replacements: list[str]) -> str:
    accepted: list[tuple[int, int, str]] = []
    for (start, stop), replacement in zip(spans, replacements, strict=True):
        edit = (start, stop, replacement)
        if edit not in accepted and not any(start < b and a < stop for a, b, _ in accepted):
            accepted.append(edit)
    pieces = []
    position = 0
    for start, stop, replacement in sorted(accepted, key=lambda edit: edit[:2]):
        pieces += [text[position:start], replacement]
        position = stop
    return "".join(pieces) + text[position:]
