"""What a Python project declares about itself. Its files are read, and never run."""

import ast
import configparser
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from bench_pipeline.config.suites import checked_requirement
from bench_pipeline.tasks.project.trees import Tree

_FOR_TESTS = ("test", "tests", "testing")
_TEST_REQUIREMENTS = re.compile(r"(requirements[-_/.]test(s|ing)?|tests?[-_/]requirements)\.txt")
_DEV_REQUIREMENTS = re.compile(r"(requirements[-_/.]dev|dev[-_]requirements)\.txt")
# As `package_dir` or `where` has it, in any of the three files.
_ROOT = re.compile(r"""(?:package[-_]dir\W+?(?:["']{2}\s*[:=]|\n\s*=)|\bwhere\s*=)\W*(\w[\w/]*)""")
_SCRIPT = re.compile(r"""([\w.-]+)["']?\s*=\s*["']?(\w[\w.]*:\w[\w.]*)["']?,?\]?\}?,?$""", re.M)
# Where setuptools-scm or hatch would write the version.
_VERSION_FILE = re.compile(r"""(?:write_to|version[-_]file)["']?\s*[=:]\s*["']([\w/]+\.py)""")


@dataclass
class Declared:
    name: str | None = None
    version: str | None = None
    requires_python: str = ""
    dependencies: list[str] = field(default_factory=list)
    for_tests: list[str] = field(default_factory=list)
    for_development: list[str] = field(default_factory=list)
    version_file: str | None = None
    root: str = "src"
    scripts: dict[str, str] = field(default_factory=dict)

    def take(self, name: Any, version: Any, python: Any, dependencies: Any, extras: Any) -> None:
        self.name = self.name or _matching(r"\w[\w.-]*", name)
        self.version = self.version or _matching(r"\d[\w.+]*", version)
        self.requires_python = self.requires_python or _matching(r"[<>=!~].*", python) or ""
        self.dependencies += _requirements(dependencies)
        for key, listed in extras.items() if isinstance(extras, dict) else ():
            if key in _FOR_TESTS:
                self.for_tests += _requirements(listed)
            elif key == "dev":
                self.for_development += _requirements(listed)
            elif str(key).startswith(":"):  # the old way to write a marker
                self.dependencies += [
                    *_requirements([f"{e}; {key[1:]}" for e in _requirements(listed)])
                ]


def declared_in(tree: Tree) -> Declared:
    lists = [path for path in tree.paths if _TEST_REQUIREMENTS.fullmatch(path)]
    lists = lists or [path for path in tree.paths if _DEV_REQUIREMENTS.fullmatch(path)]
    texts = tree.texts(["pyproject.toml", "setup.cfg", "setup.py", "requirements.txt", *lists])
    found = Declared()
    for name, read in (("pyproject.toml", _pyproject), ("setup.cfg", _cfg), ("setup.py", _setup)):
        with suppress(ValueError, SyntaxError, AttributeError, RecursionError, configparser.Error):
            read(texts.get(name, ""), found)
        if written := _VERSION_FILE.search(texts.get(name, "")):
            found.version_file = written[1].lstrip("/")
        if root := _ROOT.search(texts.get(name, "")):
            found.root = root[1].rstrip("/")
        found.scripts |= _SCRIPT.findall(texts.get(name, ""))
    found.dependencies = found.dependencies or [*_requirements(texts.get("requirements.txt"))]
    found.for_tests = found.for_tests or [e for n in lists for e in _requirements(texts.get(n))]
    found.for_tests = found.for_tests or found.for_development
    return found


def _pyproject(text: str, found: Declared) -> None:
    whole = tomllib.loads(text)
    own = whole.get("project", {})
    groups = whole.get("dependency-groups", {})
    extras = groups | own.get("optional-dependencies", {})
    needs = own.get("requires-python"), own.get("dependencies")
    found.take(own.get("name"), own.get("version"), *needs, extras)
    # Poetry writes versions in a way of its own, so the date alone chooses them.
    poetry = whole.get("tool", {}).get("poetry", {})
    needed = [name for name in poetry.get("dependencies", ()) if name != "python"]
    extras = {
        name: [*each.get("dependencies", ())] for name, each in poetry.get("group", {}).items()
    }
    found.take(poetry.get("name"), poetry.get("version"), None, needed, extras)


def _cfg(text: str, found: Declared) -> None:
    parser = configparser.ConfigParser(interpolation=None)
    parser.read_string(text)
    about, options, extras = (
        dict(parser[name]) if name in parser else {}
        for name in ("metadata", "options", "options.extras_require")
    )
    needs = options.get("python_requires"), options.get("install_requires")
    found.take(about.get("name"), about.get("version"), *needs, extras)


def _setup(text: str, found: Declared) -> None:
    nodes = [*ast.walk(ast.parse(text))]
    assigned = {
        target.id: node.value
        for node in reversed(nodes)
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }

    def value(node: ast.expr | None) -> Any:
        match node:
            case ast.Constant():
                return node.value
            case ast.Name():
                return value(assigned.get(node.id))
            case ast.List() | ast.Tuple():
                return [*map(value, node.elts)]
            case ast.Dict():
                return {
                    str(value(k)): value(v) for k, v in zip(node.keys, node.values, strict=True)
                }
        return None

    for node in nodes:
        if isinstance(node, ast.Call) and ast.unparse(node.func).rpartition(".")[2] == "setup":
            given = {each.arg: value(each.value) for each in node.keywords}
            keys = ("name", "version", "python_requires", "install_requires", "extras_require")
            found.take(*map(given.get, keys))
            found.for_tests += _requirements(given.get("tests_require"))


def _matching(pattern: str, value: Any) -> str | None:
    return value if isinstance(value, str) and re.fullmatch(pattern, value) else None


def _requirements(listed: Any) -> Iterator[str]:
    """Only packages of the index: never a path, an address or an option."""
    lines = listed.splitlines() if isinstance(listed, str) else listed
    for line in lines if isinstance(lines, list) else ():
        with suppress(ValueError, AttributeError):
            yield checked_requirement(line.partition("#")[0].rstrip(" \\"))
