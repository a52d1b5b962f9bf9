"""Language-neutral typed signatures, such as `total(prices: list[int]) -> int`."""

import ast
from dataclasses import dataclass
from functools import cache

from bench_pipeline.errors import counted

SCALARS = ("int", "float", "bool", "str")
_TYPES = "int, float, bool, str, list[T], dict[str, T] and optional[T]"


@dataclass(frozen=True)
class Type:
    kind: str
    item: "Type | None" = None

    def __str__(self) -> str:
        key = "str, " if self.kind == "dict" else ""
        return f"{self.kind}[{key}{self.item}]" if self.item else self.kind

    def coerce(self, value: object) -> object:
        """The value as this type holds it. Raises ValueError if it does not fit."""
        match self.kind, value, self.item:
            case "str", str(text), _:
                return text.encode().decode()  # refuses half of a surrogate pair
            case ("bool", bool(), _) | ("optional", None, _):
                return value
            case "optional", _, Type() as item:
                return item.coerce(value)
            case "int", int(number), _ if type(number) is int and -(2**63) <= number < 2**63:
                return value
            case "float", int(real) | float(real), _ if (
                type(real) is not bool and abs(real) < 1e308
            ):
                return float(real)
            case "list", list(items), Type() as item:
                return [item.coerce(each) for each in items]
            case "dict", dict(pairs), Type() as item:
                return {key.encode().decode(): item.coerce(each) for key, each in pairs.items()}
        raise ValueError(f"{repr(value)[:60]} is not of type {self}")


@dataclass(frozen=True)
class Signature:
    name: str
    parameters: tuple[tuple[str, Type], ...]
    returns: Type

    def __str__(self) -> str:
        parameters = ", ".join(f"{name}: {kind}" for name, kind in self.parameters)
        return f"{self.name}({parameters}) -> {self.returns}"

    def arguments(self, args: list[object]) -> list[object]:
        """As the parameters' types hold them. Raises ValueError if they do not fit."""
        if len(args) != (wanted := len(self.parameters)):
            raise ValueError(f"'args' has {counted(len(args), 'value')}, not {wanted}")
        return [kind.coerce(each) for (_, kind), each in zip(self.parameters, args, strict=True)]


@cache
def parse_signature(text: str) -> Signature:
    """Raises ValueError with the fix."""
    form = "write the signature like `total(prices: list[int], tax: float) -> float`."
    try:
        (function,) = ast.parse(f"def {text.strip()}: ...").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise ValueError(form) from None
    assert isinstance(function, ast.FunctionDef)
    given = function.args
    if given.posonlyargs or given.vararg or given.kwonlyargs or given.kwarg or given.defaults:
        raise ValueError(f"parameters are plain, with no defaults: {form}")
    if len({each.arg for each in given.args}) < len(given.args):
        raise ValueError("two parameters have the same name. Rename one.")
    parameters = tuple((each.arg, _type(each.annotation)) for each in given.args)
    return Signature(function.name, parameters, _type(function.returns))


def _type(node: ast.expr | None) -> Type:
    match node:
        case None:
            raise ValueError(f"every parameter and the result need a type: {_TYPES}.")
        case ast.Name(id=name) if name in SCALARS:
            return Type(name)
        case ast.Subscript(ast.Name(id=name), item) if name.lower() in ("list", "optional"):
            return Type(name.lower(), _type(item))
        case ast.Subscript(ast.Name(id="dict" | "Dict"), ast.Tuple([ast.Name(id="str"), item])):
            return Type("dict", _type(item))
    raise ValueError(f"`{ast.unparse(node)}` is not a type. The types are {_TYPES}.")
