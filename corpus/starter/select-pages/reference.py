import re

ITEM = re.compile(r"(!?)([0-9]+|\$)(?:-([0-9]+|\$)(?:/([0-9]+))?)?")


def select_pages(selection: str, last_page: int) -> list[int]:
    chosen: list[int] = []
    for item in selection.split(","):
        found = ITEM.fullmatch(item)
        if found is None:
            continue
        first, last = (
            last_page if bound == "$" else int(bound) for bound in (found[2], found[3] or found[2])
        )
        step = int(found[4] or "1")
        if step == 0 or min(first, last) < 1 or max(first, last) > last_page:
            continue
        pages = range(first, last + 1, step) if first <= last else range(first, last - 1, -step)
        if found[1]:
            chosen = [page for page in chosen if page not in pages]
        else:
            chosen += [page for page in pages if page not in chosen]
    return chosen
