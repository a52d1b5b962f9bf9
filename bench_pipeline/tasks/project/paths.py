"""Which of a project's files are tests, and which decide how tests are run."""

import fnmatch
import re
from collections.abc import Iterable

_TESTS = (
    r"^(test|testing|spec)/|(^|/)(tests/|__tests__/|test_[^/]*\.py$|[^/]*_test\.\w+$"
    r"|(conftest|tests)\.py$)"
)
# Deeper in, such a folder is often a part of the library. It is not if it holds tests.
_FOLDER_OF_TESTS = re.compile(r"(.*/(?:test|testing)/)(?:test_[^/]*|[^/]*_test)\.py")
SETTINGS = ("pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg", "pyproject.toml")
RUNNER = (
    r"(^|/)(\.?pytest\.(ini|toml)|(site|user)customize\b[^/]*|[^/]*\.(pth|pyc|so))$"
    r"|\.(dist|egg)-info(/|$)|(^|/)\.(cargo|git)(/|$)"
    r"|^(tox\.ini|setup\.cfg|pyproject\.toml|Cargo\.toml|build\.rs|Makefile|package\.json)$"
    r"|^(src/)?(_?pytest|pluggy|unittest|bench_results)(\.py$|/__(init|main)__\.py$)"
)
_SUPPORT = re.compile(r"(^|/)(conftest|__init__)\.py$")
NAMED_AS_TEST = r"(^|/)(test[^/]*|[^/]*_tests?|unittest_[^/]*)\.py$"


def tests_among(paths: Iterable[str]) -> re.Pattern[str]:
    """What a path of tests is like, in a project that has these."""
    folders = {found[1] for found in map(_FOLDER_OF_TESTS.fullmatch, paths) if found}
    return re.compile("|".join([_TESTS, *(f"^{re.escape(each)}" for each in sorted(folders))]))


def any_of(*patterns: str, globs: Iterable[str] = ()) -> str:
    return "|".join([*patterns, *(f"^{fnmatch.translate(each)}" for each in globs)])


def to_run(paths: Iterable[str], extension: str) -> list[str]:
    """Of the files that hidden tests change, those that hold tests."""
    own = [each for each in paths if each.endswith(f".{extension}") and not _SUPPORT.search(each)]
    return [each for each in own if re.search(NAMED_AS_TEST, each)] or own
