"""Groups of problems, by their members alone: a group's name may describe a held-out problem."""

from collections import defaultdict
from collections.abc import Collection, Iterable

Groups = list[list[str]]


def groups_of(problems: Iterable[tuple[str, str | None]]) -> Groups:
    """From each problem's id and group. One that stands alone is left out."""
    members = defaultdict(list)
    for name, group in problems:
        members[(group or name).casefold()].append(name)
    return sorted(sorted(own) for own in members.values() if len(own) > 1)


def regrouped(old: Groups, new: Groups, among: Collection[str]) -> set[str]:
    """Those of some problems that have other fellows among them."""
    before, after = (
        {frozenset(name for name in own if name in among) for own in groups}
        for groups in (old, new)
    )
    return {name for own in before ^ after if len(own) > 1 for name in own}
