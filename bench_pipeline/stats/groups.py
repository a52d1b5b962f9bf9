"""Problems that stand or fall together. A group is one draw, however many problems it has."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Groups:
    # Each problem's group. They are numbered in the order in which they first appear.
    numbers: NDArray[np.intp]
    # What each problem weighs, where they do not all weigh the same. Their mean is 1.
    weights: Values | None = None

    @classmethod
    def of(cls, labels: Iterable[Hashable]) -> Self | None:
        """None if every problem stands alone."""
        known: dict[Hashable, int] = {}
        numbers = [known.setdefault(label, len(known)) for label in labels]
        return cls(np.array(numbers, np.intp)) if len(known) < len(numbers) else None

    def __len__(self) -> int:
        return len(self.sizes)

    @cached_property
    def sizes(self) -> Values:
        return self.sums(np.ones(len(self.numbers)))

    @property
    def mean_size(self) -> float:
        return len(self.numbers) / len(self)

    @property
    def least_worth(self) -> float:
        """How many independent problems they are worth if a group's are all alike (Kish)."""
        return len(self.numbers) ** 2 / float((self.sizes**2).sum())

    def sums(self, values: ArrayLike) -> Values:
        weighed = np.asarray(values, dtype=float) * (1 if self.weights is None else self.weights)
        return np.asarray(np.bincount(self.numbers, weighed), dtype=float)


def among(groups: Groups | None, chosen: NDArray[np.bool_]) -> Groups | None:
    return Groups.of(groups.numbers[chosen].tolist()) if groups else None


def draws(values: ArrayLike, groups: Groups | None, pads: Sequence[float] = ()) -> Values:
    """One value for each group and pad, to be treated as a plain sample. Its mean is that of the
    problems, and its standard error is the cluster-robust one. A pad weighs as a mean group."""
    if not groups:
        return np.append(np.asarray(values, dtype=float), pads)
    weights = _weights(groups, len(pads))
    totals = np.append(groups.sums(values) / groups.mean_size, pads)
    n, mean, squares = len(weights), totals.mean(), (weights**2).sum()
    # A large group pulls the mean to itself, and so hides its own distance from it.
    shrunk = squares - 2 * (weights**3).sum() / n + (squares / n) ** 2
    scale = math.sqrt(squares / shrunk * (n - 1) / n) if n > 1 else 1.0
    return np.asarray(mean + scale * (totals - weights * mean))


def freedom(n_problems: int, groups: Groups | None, n_pads: int = 0) -> float:
    """The degrees of freedom of `draws`. Unequal groups have fewer."""
    if not groups:
        return n_problems + n_pads - 1
    weights = _weights(groups, n_pads)
    return len(weights) ** 2 / float((weights**2).sum()) - 1


def _weights(groups: Groups, n_pads: int) -> Values:
    return np.append(groups.sizes / groups.mean_size, np.ones(n_pads))
