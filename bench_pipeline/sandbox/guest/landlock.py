"""The walls of the `landlock` back end, which any process may put round itself.

Landlock limits which files are opened, and seccomp which calls are made. The calls that are safe
only on the answer's own files and processes go to the steward.
"""

import ctypes
import os
import stat
import struct
from collections.abc import Iterable

from bench_pipeline.sandbox.guest import linux

# The first that can refuse to truncate a file: Linux 6.2.
LEAST_ABI = 3

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION, _PATH_BENEATH = 1, 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_MAKE_DEVICES = 1 << 6 | 1 << 11
_EVERYTHING = (1 << 15) - 1
_OF_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_READING = _EXECUTE | _READ_FILE | _READ_DIR
# /dev/zero, if it could be written, would give shared memory that no limit counts.
_DEVICES = {
    "/dev/null": _READ_FILE | _WRITE_FILE | _TRUNCATE,
    **dict.fromkeys(["/dev/zero", "/dev/random", "/dev/urandom"], _READ_FILE),
}


def abi() -> int:
    """0 where the kernel has no Landlock."""
    try:
        return linux.system_call(_CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


class Walls:
    def __init__(self, readable: Iterable[str], hidden: list[str]) -> None:
        self._rights = dict(_DEVICES)
        for path in readable:
            self._show(path, hidden)

    def _show(self, path: str, hidden: list[str]) -> None:
        """A rule holds for all beneath it, so a folder with a hidden part is taken apart."""
        if not any(each.startswith(f"{path}/") for each in hidden):
            self._rights |= {} if path in hidden else {path: _READING}
            return
        self._rights[path] = _READ_DIR
        for entry in os.scandir(path):
            if not entry.is_symlink():
                self._show(entry.path, hidden)

    def ruleset(self, writable: Iterable[str]) -> int:
        attributes = struct.pack("Q", _EVERYTHING)
        ruleset = linux.system_call(_CREATE_RULESET, attributes, len(attributes), 0)
        own = dict.fromkeys(writable, _EVERYTHING & ~_MAKE_DEVICES)
        for path, rights in (self._rights | own).items():
            _allow(ruleset, path, rights)
        return ruleset


def enter(ruleset: int) -> None:
    """For good, and for every child. Of /proc it may read its own part alone."""
    _allow(ruleset, f"/proc/{os.getpid()}", _READ_FILE | _READ_DIR)
    linux.system_call(_RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: str, rights: int) -> None:
    place = os.open(path, os.O_PATH)
    if not stat.S_ISDIR(os.fstat(place).st_mode):
        rights &= _OF_FILES
    rule = ctypes.create_string_buffer(struct.pack("=Qi", rights, place))
    linux.system_call(_ADD_RULE, ruleset, _PATH_BENEATH, ctypes.addressof(rule), 0)
    os.close(place)
