import re
from functools import cache


def evaluate_cells(cells: dict[str, str]) -> dict[str, int]:
    terms = {
        name: re.findall(r"([+-]?)([a-z]+|[0-9]+)(?:\?([0-9]+))?", formula)
        for name, formula in cells.items()
    }

    def is_circular(name: str) -> bool:
        seen = set()
        pending = [name]
        while pending:
            for _, atom, _ in terms[pending.pop()]:
                if atom in cells and atom not in seen:
                    seen.add(atom)
                    pending.append(atom)
        return name in seen

    @cache
    def evaluate(name: str) -> int | None:
        if name not in cells or is_circular(name):
            return None
        total = 0
        for sign, atom, fallback in terms[name]:
            value = int(atom) if atom.isdigit() else evaluate(atom)
            if value is None:
                if not fallback:
                    return None
                value = int(fallback)
            total += -value if sign == "-" else value
        return total

    return {name: value for name in cells if (value := evaluate(name)) is not None}
