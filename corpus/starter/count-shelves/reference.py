def count_shelves(widths: list[int], shelf_width: int) -> int:
    shelves = used = 0
    for width in widths:
        if width > shelf_width:
            continue
        if shelves > 0 and used + 1 + width <= shelf_width:
            used += 1 + width
        else:
            shelves += 1
            used = width
    return shelves
