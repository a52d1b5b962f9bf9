"""Which of a project's files are tests, and which decide how tests are run."""

import fnmatch
import re
from collections.abc import Iterable

# A `test` or `testing` folder deeper in is often a part of the library.
TESTS = (
    r"^(test|testing|spec)/|(^|/)(tests/|__tests__/|test_[^/]*\.py$|[^/]*_test\.\w+$|conftest\.py$)"
)
RUNNER = (
    r"(^|/)(\.?pytest\.(ini|toml)|(site|user)customize\b[^/]*|[^/]*\.(pth|pyc|so))$"
    r"|\.(dist|egg)-info(/|$)|(^|/)\.(cargo|git)(/|$)"
    r"|^(tox\.ini|setup\.cfg|pyproject\.toml|Cargo\.toml|build\.rs|Makefile|package\.json)$"
    r"|^(src/)?(_?pytest|pluggy|unittest|bench_results)(\.py$|/__(init|main)__\.py$)"
)
_SUPPORT = re.compile(r"(^|/)(conftest|__init__)\.py$")
NAMED_AS_TEST = r"(^|/)(test[^/]*|[^/]*_tests?|unittest_[^/]*)\.py$"


def is_test(path: str) -> bool:
    return bool(re.search(TESTS, path))


def any_of(*patterns: str, globs: Iterable[str] = ()) -> str:
    return "|".join([*patterns, *(f"^{fnmatch.translate(each)}" for each in globs)])


def to_run(paths: Iterable[str], extension: str) -> list[str]:
    """Of the files that hidden tests change, those that hold tests."""
    own = [each for each in paths if each.endswith(f".{extension}") and not _SUPPORT.search(each)]
    return [each for each in own if re.search(NAMED_AS_TEST, each)] or own
