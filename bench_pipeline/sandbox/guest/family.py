"""A process's descendants, as /proc shows them."""

import os
from collections.abc import Iterator
from contextlib import suppress


def stat_of(process: int | str) -> list[bytes]:
    """The fields of /proc/PID/stat from the third, which follow the free-form name."""
    with open(f"/proc/{process}/stat", "rb", buffering=0) as file:
        return file.read().rpartition(b")")[2].split()


def descendants(root: int) -> Iterator[tuple[int, list[bytes]]]:
    """Each with its fields. The root must adopt the orphans among them."""
    table = {}
    for name in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if fields := stat_of(name):
                table[int(name)] = fields
    family = [root]
    for parent in family:
        children = [pid for pid, fields in table.items() if int(fields[1]) == parent]
        family += children
        yield from ((pid, table.pop(pid)) for pid in children)


def is_descendant(pid: int, root: int) -> bool:
    with suppress(OSError, IndexError):
        while pid > 1:
            if (pid := int(stat_of(pid)[1])) == root:
                return True
    return False
