"""Why problems were dropped, for a terminal."""

from collections.abc import Iterator, Mapping


def loss_lines(losses: Mapping[str, int], examples: Mapping[str, str]) -> Iterator[str]:
    if not (n_lost := sum(losses.values())):
        return
    yield f"Dropped: {n_lost:,} ({losses.get('other', 0) / n_lost:.0%} for an unknown cause)"
    for cause, count in losses.items():
        yield f"{count:>6,}  {cause}, e.g. {examples[cause]!r:.200}"
