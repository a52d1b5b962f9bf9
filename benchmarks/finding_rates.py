"""How often the search for findings is wrong, and how soon it is right.

    python -m benchmarks.finding_rates [HISTORIES]     # from the checkout's root

The nights are made up and seeded. The code that searches them is the nightly asset's.
"""

import sys
from functools import partial

from bench_pipeline.stats.intervals import clopper_pearson
from bench_pipeline_tests.support.histories import finds_drop, simulate

STEADY = [0.7] * 90
# Each with the share of the histories that it is given.
SCENARIOS = {
    "unchanged, 90 nights": (partial(simulate, rates=STEADY), 1),
    "10-point drop after night 7": (partial(finds_drop, after=7), 0.5),
    "10-point drop after night 45": (partial(finds_drop, after=45), 1),
    "10-point drop after night 83": (partial(finds_drop, after=83), 0.5),
    "10-point drop after night 358": (partial(finds_drop, after=358), 0.1),
    "10-point drop after night 45, among 20 entries": (
        partial(finds_drop, after=45, others=19),
        0.5,
    ),
    "5-point drop after night 45": (partial(finds_drop, after=45, drop=0.05), 0.2),
    "the same, 10 samples": (partial(finds_drop, after=45, drop=0.05, samples=10), 0.2),
    "10-point drop after night 45, 31 problems": (
        partial(finds_drop, after=45, n_problems=31),
        0.2,
    ),
    "reused answers, 90 nights": (partial(simulate, rates=STEADY, every=90), 0.2),
    "unchanged, weekly answers, 90 nights": (partial(simulate, rates=STEADY, every=7), 0.2),
    "unchanged, 1-point wobble, 10 samples": (
        partial(simulate, rates=STEADY, samples=10, wobble=0.01),
        0.2,
    ),
    "three equal entries, 90 nights": (partial(simulate, rates=STEADY, entries=3), 0.1),
}


def main(n_histories: int) -> None:
    for name, (history, share) in SCENARIOS.items():
        total = max(1, round(n_histories * share))
        count = sum(bool(history(seed)) for seed in range(total))
        low, high = clopper_pearson(count, total)
        print(
            f"{name:50}{count:5}/{total:<5}{count / total:7.1%} ({low:.1%} to {high:.1%})",
            flush=True,
        )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1000)
