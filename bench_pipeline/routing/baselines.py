"""What a policy is compared with. Each is chosen with hindsight, which favours the baseline."""

from itertools import product

import numpy as np

from bench_pipeline.routing.measurements import Floats, Samples


def equal_cost_mix(singles: dict[str, Floats], cost_usd: float) -> dict[str, float]:
    """The shares of the best random mix that costs no more a request. Two entries always do."""
    means = {name: each.mean(axis=1) for name, each in singles.items()}
    priced = {name: each for name, each in means.items() if not np.isnan(each[1])}
    budget = max(cost_usd, min(each[1] for each in priced.values()))
    mixes = [{name: 1.0} for name, each in priced.items() if each[1] <= budget + 1e-15]
    for (cheap, low), (dear, high) in product(priced.items(), repeat=2):
        if low[1] + 1e-15 < budget < high[1] - 1e-15:
            share = float((budget - low[1]) / (high[1] - low[1]))
            mixes.append({cheap: 1 - share, dear: share})

    def merit(mix: dict[str, float]) -> tuple[float, float]:
        quality, cost, _ = np.sum([share * priced[name] for name, share in mix.items()], axis=0)
        return round(quality, 12), -cost

    return max(mixes, key=merit)


def best_of(options: Floats) -> Floats:
    """For each problem, the option that passes most often, and of those the cheapest.

    `options` has an option's pass rate, cost and latency as three rows. An absent one's are NaN.
    """
    best = np.lexsort((options[:, 2], options[:, 1], -options[:, 0]), axis=0)[0]
    return options[best, :, np.arange(len(best))].T


def every_answer(samples: dict[str, Samples]) -> Floats:
    own = [np.stack([each.passed, each.cost_usd, each.latency_s]) for each in samples.values()]
    return np.concatenate(own, axis=2).transpose(2, 0, 1)
