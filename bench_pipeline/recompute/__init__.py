"""A bundle's recompute.py, in parts.

The parts import only the standard library and each other, and no two define the same name, so that
`script` can join them. They are a second implementation: take nothing from `stats` or `scoring`.
"""

import ast
from importlib.resources import files

_PARTS = (
    "folder",
    "numerics",
    "estimates",
    "signatures",
    "night",
    "history",
    "registry",
    "disclosure",
    "release",
    "figures",
    "overall",
    "chain",
    "main",
)


def script() -> str:
    imports: set[str] = set()
    bodies = []
    for part in _PARTS:
        source = files(__name__).joinpath(f"{part}.py").read_text("utf-8")
        tree = ast.parse(source)
        found = [node for node in tree.body if isinstance(node, ast.Import | ast.ImportFrom)]
        imports |= {line for line in map(ast.unparse, found) if __name__ not in line}
        code = "\n".join(source.splitlines()[found[-1].end_lineno :]).strip()
        summary = "".join(
            f"# {line}".rstrip() + "\n" for line in str(ast.get_docstring(tree)).splitlines()
        )
        bodies.append(f"# {'-' * 98}\n{summary}\n{code}\n")
    order = sorted(imports, key=lambda line: (line.startswith("from"), line))
    return "\n\n".join([f'"""{_USAGE}"""\n\n' + "\n".join(order) + "\n", *bodies])


_USAGE = """\
Check this bundle's digests, and recompute its figures from its observations.

    python -I recompute.py [FOLDER]

It needs Python 3.10 or later and nothing else. It only reads, and exits with 1 if a check fails.
"""
