"""`make test` checks a fixed sample of each large data set, and `make test-whole` all of it."""

import random

is_whole = False


def sample(items, n, also=lambda item: False):
    """`n` seeded picks, and every item that `also` accepts, in their own order."""
    items = [*items]
    if is_whole:
        return items
    picked = random.Random(0).sample(range(len(items)), n)
    return [item for place, item in enumerate(items) if place in picked or also(item)]
